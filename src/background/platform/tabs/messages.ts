import type { ToDocument } from '../../../core/protocol/document.ts';

/** Gives the answer of a document's relay. Rejects where there is none to take the message. */
export function sendToRelay(
  tabId: number,
  where: { documentId: string } | { frameId: number | undefined },
  message: ToDocument,
): Promise<unknown> {
  return chrome.tabs.sendMessage(tabId, message, where);
}
