/** What `fetch` hides: a redirect's status and target, and Set-Cookie. */
export type RawHead = chrome.webRequest.OnHeadersReceivedDetails & { redirectUrl?: string };

const waiting = new Map<string, (head: RawHead) => void>();
let isListening: Promise<unknown> | undefined;

function onHead(head: RawHead): undefined {
  waiting.get(head.url)?.(head);
}

/** Listens only while a request is under way: a standing listener would wake the service worker for every site's own. */
export async function withRawHead<T>(url: string, send: (head: Promise<RawHead>) => Promise<T>): Promise<T> {
  const { onHeadersReceived, onBeforeRedirect } = chrome.webRequest;
  const { promise, resolve } = Promise.withResolvers<RawHead>();
  waiting.set(url, resolve);
  if (!isListening) {
    const filter = { urls: ['<all_urls>'], tabId: -1 };
    onHeadersReceived.addListener(onHead, filter, ['responseHeaders', 'extraHeaders']);
    // A redirect that the browser makes itself, as to https, has no headers to receive.
    onBeforeRedirect.addListener(onHead, filter);
    // Once this has been answered, the browser knows of the listeners too.
    isListening = chrome.runtime.getPlatformInfo();
  }

  try {
    await isListening;
    return await send(promise);
  } finally {
    waiting.delete(url);
    if (waiting.size === 0) {
      isListening = undefined;
      onHeadersReceived.removeListener(onHead);
      onBeforeRedirect.removeListener(onHead);
    }
  }
}
