import { parseSetCookie, type Cookie as SetCookie } from 'set-cookie-parser';
import { type Cookie, type NewCookie, readCookies, writeCookie } from '../cookies.ts';

/**
 * Our `fetch` sends the normal profile's cookies, and of the partitioned ones only the extension's own. Where that is not
 * what is wanted, the cookies are carried by hand.
 */

export interface CookieWishes {
  url: URL;
  /** The cookies are then this store's, and the request has nothing of the normal profile's, such as its HTTP logins. */
  privateStoreId?: string;
  /** The page whose partitioned cookies are sent. Unless `isOnly`, the site's own go too, as its unpartitioned ones do. */
  partition?: { topUrl: string; isOnly: boolean };
  /** Takes the place of cookies with the same names. */
  extraCookie?: string;
}

const sameSites = new Map<string | undefined, NewCookie['sameSite']>([
  ['strict', 'strict'],
  ['lax', 'lax'],
  ['none', 'no_restriction'],
]);

const nameOf = (pair: string): string => pair.split('=')[0]?.trim() ?? '';

export function withExtra(header: string, extraCookie = ''): string {
  const names = new Set(extraCookie.split(';').map(nameOf));
  const kept = header.split(/;\s*/).filter((pair) => pair !== '' && !(extraCookie && names.has(nameOf(pair))));
  return [...kept, ...(extraCookie ? [extraCookie] : [])].join('; ');
}

/** The cookies to send by hand, or nothing where the browser's own choice is right. */
export async function chooseCookies({
  url,
  privateStoreId: storeId,
  partition,
  extraCookie,
}: CookieWishes): Promise<Cookie[] | undefined> {
  if (!storeId && !partition && !extraCookie) return undefined;
  // The browser picks those that fit the address, and puts them in order. A store is gone once its last window has closed.
  const all = await readCookies({ storeId, url: url.href, partitionKey: {} }).catch(() => []);
  const rank = ({ partitionKey: key }: Cookie): number => {
    if (!key?.topLevelSite || isWithin(partition?.topUrl ?? '', key.topLevelSite)) return 0;
    if (key.topLevelSite === location.origin) return 2;
    return partition && !partition.isOnly && key.hasCrossSiteAncestor === false ? 1 : Number.NaN;
  };
  const hasBetterTwin = (cookie: Cookie): boolean =>
    all.some((other) => other.partitionKey && other.name === cookie.name && rank(other) < rank(cookie));
  const chosen = all.filter((cookie) => rank(cookie) >= 0 && !hasBetterTwin(cookie));
  const needsHand = storeId || extraCookie || chosen.some((cookie) => cookie.partitionKey && rank(cookie) < 2);
  return needsHand ? chosen : undefined;
}

function isWithin(address: string, site: string): boolean {
  const [page, top] = [URL.parse(address), URL.parse(site)];
  return page?.protocol === top?.protocol && `.${page?.hostname}`.endsWith(`.${top?.hostname}`);
}

export const toCookieHeader = (cookies: Cookie[]): string =>
  cookies.map(({ name, value }) => (name ? `${name}=${value}` : value)).join('; ');

/** Stores what the browser will not of the Set-Cookie `lines` of a response. A partitioned one replaces the one that was `sent`. */
export async function keepCookies(
  { url, privateStoreId: storeId }: CookieWishes,
  sent: Cookie[],
  lines: string[],
): Promise<void> {
  // One by one, as a later line may replace an earlier one.
  for (const cookie of parseSetCookie(lines, { decodeValues: false, silent: true })) {
    const partitionKey = cookie.partitioned
      ? sent.find((one) => one.partitionKey && one.name === cookie.name)?.partitionKey
      : undefined;
    // The browser refuses what this address may not set, such as a cookie for another domain.
    if (storeId || partitionKey)
      await writeCookie({ storeId, url: url.href, ...toDetails(cookie), ...(partitionKey && { partitionKey }) }).catch(
        () => {},
      );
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
