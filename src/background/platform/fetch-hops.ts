import browser from 'webextension-polyfill';

const maxRedirects = 20;
/** The browser may report a redirect's headers after `fetch` has resolved. */
const locationWaitMs = 5000;

/** Fetches a URL one redirect at a time, so that `admit` can refuse each address before anything is sent to it. */
export async function fetchHops(start: URL, init: RequestInit, admit: (url: URL) => Promise<void>): Promise<Response> {
  let url = start;
  for (let hop = 0; hop <= maxRedirects; hop++) {
    if (!/^https?:$/.test(url.protocol)) throw new Error(`${url.protocol} addresses are not allowed`);
    await admit(url);
    const outcome = await fetchOneHop(url, init);
    if (outcome instanceof Response) return outcome;
    url = outcome;
  }
  throw new Error('it redirects too often');
}

/** `fetch` hides where a manual redirect leads. webRequest tells, and a unique fragment marks our request. */
async function fetchOneHop(url: URL, init: RequestInit): Promise<Response | URL> {
  const marked = new URL(`#${crypto.randomUUID()}`, url).href;
  const location = Promise.withResolvers<string | undefined>();
  const onRedirect = (details: chrome.webRequest.OnBeforeRedirectDetails): void => {
    if (details.url === marked) location.resolve(details.redirectUrl);
  };

  browser.webRequest.onBeforeRedirect.addListener(onRedirect, { urls: ['<all_urls>'], tabId: -1 });
  try {
    // Without no-store, requests to one URL queue behind the HTTP cache's lock.
    const response = await fetch(marked, { ...init, redirect: 'manual', cache: 'no-store' });
    if (response.type !== 'opaqueredirect') return response;
    setTimeout(location.resolve, locationWaitMs);
    const target = await location.promise;
    if (!target) throw new Error('it redirects without saying where');
    return new URL(target, url);
  } finally {
    browser.webRequest.onBeforeRedirect.removeListener(onRedirect);
  }
}
