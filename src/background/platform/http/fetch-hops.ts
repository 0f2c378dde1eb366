import type { Bytes } from '../../../core/digest.ts';
import { withRawHead } from './raw-heads.ts';
import { type CookieWishes, chooseCookies, keepCookies, toCookieHeader, withExtra } from './request-cookies.ts';
import { type HeaderChange, withHeaderRule } from './session-rules.ts';

export type Header = [name: string, value: string];

export interface HttpRequest extends CookieWishes {
  method: string;
  headers: Header[];
  /** A header that, like Authorization, is not sent on to another origin. */
  credentialName?: string;
  body?: Blob;
  sendsCookies: boolean;
  redirect: 'follow' | 'manual' | 'error';
  signal: AbortSignal;
}

export interface HttpResponse {
  url: string;
  status: number;
  statusText: string;
  /** With names in lower case. */
  headers: Header[];
  body: ReadableStream<Bytes> | null;
}

export type Admit = (url: URL) => Promise<void>;

const maxRedirects = 20;
/** The browser may report a response's head after `fetch` has resolved, and for a few hosts never. */
const headWaitMs = { needed: 5000, wanted: 500 };

export function headerOf({ headers }: { headers: Header[] }, name: string): string | undefined {
  return headers.find(([key]) => key.toLowerCase() === name)?.[1];
}

/** Fetches one redirect at a time, so that `admit` can refuse each address before anything is sent to it. */
export async function fetchHops(first: HttpRequest, admit: Admit): Promise<HttpResponse> {
  if (first.url.protocol === 'data:') return fromResponse(first.url, await fetch(first.url));
  let request = first;
  for (let hop = 0; hop <= maxRedirects; hop++) {
    if (!/^https?:$/.test(request.url.protocol)) throw new Error(`${request.url.protocol} addresses are not allowed`);
    await admit(request.url);
    const { response, location } = await fetchOneHop(request);
    if (!location || request.redirect === 'manual') return response;
    if (request.redirect === 'error') throw new Error('it redirects');
    request = followRedirect(request, response.status, new URL(location, request.url));
  }
  throw new Error('it redirects too often');
}

/** As the Fetch standard does, but the script's other headers go along. */
function followRedirect(request: HttpRequest, status: number, url: URL): HttpRequest {
  const { method } = request;
  const becomesGet = status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST';
  const isDropped = ([name]: Header): boolean =>
    (becomesGet && /^content-/i.test(name)) ||
    (url.origin !== request.url.origin && (/^(authorization|host)$/i.test(name) || name === request.credentialName));
  return {
    ...request,
    url,
    headers: request.headers.filter((header) => !isDropped(header)),
    ...(becomesGet && { method: 'GET', body: undefined }),
  };
}

/** A unique fragment marks the request, so that a header rule and a listener can tell it from its twins. */
async function fetchOneHop(request: HttpRequest): Promise<{ response: HttpResponse; location?: string }> {
  const { url, method, headers, body, signal, sendsCookies, privateStoreId } = request;
  const storeId = sendsCookies ? privateStoreId : undefined;
  const cookies = sendsCookies ? await chooseCookies(request) : undefined;
  const fragment = `#${crypto.randomUUID()}`;
  // Without no-store, requests to one URL queue behind the HTTP cache's lock, and private ones share that cache.
  const init = {
    method,
    headers,
    body,
    signal,
    redirect: 'manual',
    cache: 'no-store',
    credentials: sendsCookies && !storeId ? 'include' : 'omit',
  } as const;
  const marked = new Request(new URL(fragment, url), init);

  return withRawHead(marked.url, async (rawHead) => {
    const changes = forbiddenHeaders(request, marked.headers, cookies && toCookieHeader(cookies));
    const fetched = await withHeaderRule(fragment, changes, () => fetch(marked));
    const isRedirect = fetched.type === 'opaqueredirect';
    const head = await Promise.race([
      rawHead,
      new Promise<undefined>((done) => setTimeout(done, headWaitMs[isRedirect || storeId ? 'needed' : 'wanted'])),
    ]);
    const rawHeaders = (head?.responseHeaders ?? []).map(({ name, value = '' }): Header => [name.toLowerCase(), value]);
    const setCookies = rawHeaders.filter(([name]) => name === 'set-cookie');
    if (cookies)
      await keepCookies(
        request,
        cookies,
        setCookies.map(([, line]) => line),
      );

    const response = fromResponse(url, fetched);
    if (!isRedirect) return { response: { ...response, headers: [...response.headers, ...setCookies] } };
    if (!head) throw new Error('it redirects without saying where');
    const statusText = head.statusLine.split(' ').slice(2).join(' ');
    const location = head.redirectUrl ?? headerOf({ headers: rawHeaders }, 'location');
    return { response: { ...response, status: head.statusCode, statusText, headers: rawHeaders }, location };
  });
}

function forbiddenHeaders(
  { method, headers, extraCookie }: HttpRequest,
  accepted: Headers,
  storedCookies: string | undefined,
): HeaderChange[] {
  const changes = new Map<string, HeaderChange>();
  // The browser would name the extension, which many servers refuse.
  if (method !== 'GET' && method !== 'HEAD') changes.set('origin', { header: 'origin', operation: 'remove' });
  for (const [name, value] of headers) {
    const header = name.toLowerCase();
    if (header === 'content-length' || (accepted.has(header) && header !== 'user-agent')) continue;
    changes.set(header, value === '' ? { header, operation: 'remove' } : { header, operation: 'set', value });
  }
  const own = changes.get('cookie');
  const base = own && (own.value || !extraCookie) ? (own.value ?? '') : storedCookies;
  const value = withExtra(base ?? '', extraCookie);
  if (value) changes.set('cookie', { header: 'cookie', operation: 'set', value });
  return [...changes.values()];
}

export function fromResponse(url: URL, { status, statusText, headers, body }: Response): HttpResponse {
  return { url: url.href, status, statusText, headers: [...headers], body };
}
