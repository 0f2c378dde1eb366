import { listen, withScope } from './abortable.ts';

/** Shows one of our pages in a window of its own, until the user closes that or `signal` aborts. It is never private. */
export async function showWindow(
  url: string,
  size: { width: number; height: number },
  signal: AbortSignal,
): Promise<void> {
  await withScope(new AbortController().signal, async (scope) => {
    const closedIds = new Set<number>();
    const ended = Promise.withResolvers<void>();
    let id: number | undefined;
    // Listening only now keeps other windows from waking the service worker.
    listen(
      chrome.windows.onRemoved,
      (closedId) => (closedId === id ? ended.resolve() : closedIds.add(closedId)),
      scope,
    );
    signal.addEventListener('abort', () => ended.resolve());

    id = (await chrome.windows.create({ url, type: 'popup', incognito: false, ...size }))?.id;
    if (id === undefined || closedIds.has(id)) return;
    await ended.promise;
    // It may have closed itself.
    if (signal.aborted) await chrome.windows.remove(id).catch(() => {});
  });
}

/** The id of a tab's top document, which changes when the page is loaded again. */
export async function findTopDocument(tabId: number): Promise<string | undefined> {
  return (await chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => undefined))?.documentId;
}
