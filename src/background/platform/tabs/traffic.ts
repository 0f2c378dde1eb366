import { listen } from '../abortable.ts';

/** The loads and requests that a tab begins from now on, until the signal aborts. */
export class Traffic {
  readonly requests = new Set<string>();
  readonly openedTabs: { tabId: number; url: string }[] = [];
  /** The browser's own downloads, which a load in this tab or in one that it opened has turned into. */
  readonly downloads: { url: string; mime: string }[] = [];
  lastEventAt = performance.now();
  documentCount = 0;
  /** Of the last page. */
  status = 200;
  isNavigating = false;
  /** The browser's name for why the last load failed. */
  failure: string | undefined;
  /** When a load here or in an opened tab was last given up, as one that turns into a download is. */
  abortedAt = -Infinity;

  constructor(tabId: number, signal: AbortSignal) {
    const { webNavigation: loads, webRequest } = chrome;
    const loadedUrls = new Set<string>();
    const onTop =
      <Event extends { tabId: number; frameId: number }>(note: (event: Event) => void) =>
      (event: Event): void => {
        if (event.tabId !== tabId || event.frameId !== 0) return;
        this.lastEventAt = performance.now();
        this.isNavigating = false;
        note(event);
      };
    listen(
      loads.onBeforeNavigate,
      onTop(({ url }) => {
        loadedUrls.add(url);
        this.isNavigating = true;
        this.failure = undefined;
      }),
      signal,
    );
    listen(
      loads.onCommitted,
      onTop(() => {
        this.documentCount++;
        this.requests.clear();
      }),
      signal,
    );
    listen(
      loads.onErrorOccurred,
      onTop(({ error }) => {
        this.failure = error;
      }),
      signal,
    );
    listen(
      loads.onCreatedNavigationTarget,
      ({ sourceTabId, tabId: id, url }) => {
        if (sourceTabId !== tabId) return;
        loadedUrls.add(url);
        this.openedTabs.push({ tabId: id, url });
      },
      signal,
    );
    listen(
      loads.onErrorOccurred,
      ({ url, error }) => {
        if (loadedUrls.has(url) && error === 'net::ERR_ABORTED') this.abortedAt = performance.now();
      },
      signal,
    );
    listen(
      chrome.downloads.onCreated,
      ({ url, mime }) => loadedUrls.has(url) && this.downloads.push({ url, mime }),
      signal,
    );

    const filter: chrome.webRequest.RequestFilter = {
      tabId,
      urls: ['<all_urls>'],
      types: ['xmlhttprequest', 'script', 'sub_frame', 'stylesheet'],
    };
    const onStart = ({ requestId }: { requestId: string }): undefined => void this.requests.add(requestId);
    const onEnd = ({ requestId }: { requestId: string }): void => {
      if (this.requests.delete(requestId)) this.lastEventAt = performance.now();
    };
    const onPage = ({ statusCode }: { statusCode: number }): void => {
      this.status = statusCode;
    };
    webRequest.onResponseStarted.addListener(onPage, { ...filter, types: ['main_frame'] });
    webRequest.onBeforeRequest.addListener(onStart, filter);
    for (const event of [webRequest.onCompleted, webRequest.onErrorOccurred]) event.addListener(onEnd, filter);
    signal.addEventListener('abort', () => {
      webRequest.onBeforeRequest.removeListener(onStart);
      webRequest.onResponseStarted.removeListener(onPage);
      for (const event of [webRequest.onCompleted, webRequest.onErrorOccurred]) event.removeListener(onEnd);
    });
  }
}
