/**
 * The browser drops a page's message if the page is gone before a sleeping service worker has started.
 * So until its port has been answered, a page also puts its value writes in `storage.local`, which needs
 * no service worker. Only a content script may do that, so the relay hands them to one, in events on a node that
 * it passes over at document start.
 */

/** Known to our own worlds and to no page. */
export function journalEventName(runtime: object): string {
  return `journal ${(runtime as { dynamicId: string }).dynamicId}`;
}

export interface JournalEntry {
  url: string;
  writes: { token: string; input: unknown }[];
}
