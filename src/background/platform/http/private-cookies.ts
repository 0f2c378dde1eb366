import { parseSetCookie, type Cookie as SetCookie } from 'set-cookie-parser';
import { type NewCookie, readCookies, writeCookie } from '../cookies.ts';

/** Our `fetch` knows only the normal profile's cookies, so those of a private store are carried by hand. */

const sameSites = new Map<string | undefined, NewCookie['sameSite']>([
  ['strict', 'strict'],
  ['lax', 'lax'],
  ['none', 'no_restriction'],
]);

/** The browser picks the cookies that fit the address, and puts them in order. */
export async function readCookieHeader(storeId: string, url: URL): Promise<string> {
  // A store is gone once its last window has closed.
  const cookies = await readCookies({ storeId, url: url.href, partitionKey: {} }).catch(() => []);
  return cookies
    .filter(({ partitionKey }) => !partitionKey || partitionKey.topLevelSite === location.origin)
    .map(({ name, value }) => (name ? `${name}=${value}` : value))
    .join('; ');
}

/** `lines` are the Set-Cookie headers of a response from `url`. */
export async function keepCookies(storeId: string, url: URL, lines: string[]): Promise<void> {
  // One by one, as a later line may replace an earlier one.
  for (const cookie of parseSetCookie(lines, { decodeValues: false, silent: true })) {
    // The browser refuses what this address may not set, such as a cookie for another domain.
    await writeCookie({ storeId, url: url.href, ...toDetails(cookie) }).catch(() => {});
  }
}

function toDetails(cookie: SetCookie): Omit<NewCookie, 'url'> {
  const { name, value, domain, path, secure, httpOnly, sameSite, partitioned } = cookie;
  return {
    ...{ name, value, secure, httpOnly },
    domain: domain || undefined,
    path: path?.startsWith('/') ? path : undefined,
    sameSite: sameSites.get(sameSite?.toLowerCase()),
    expirationDate: expirySeconds(cookie),
    partitionKey: partitioned ? { topLevelSite: location.origin } : undefined,
  };
}

function expirySeconds({ maxAge, expires }: SetCookie): number | undefined {
  const atMs = maxAge === undefined ? expires?.getTime() : maxAge > 0 ? Date.now() + maxAge * 1000 : 0;
  // Zero would stand for no date at all.
  return atMs === undefined ? undefined : Math.max(atMs / 1000, 1);
}
