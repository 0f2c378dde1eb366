import driverFile from 'bundle-file:content/driver/driver';
import { driverPort } from '../../../core/protocol/driver.ts';
import { type Client, createClient } from '../../../core/rpc/client.ts';
import { portChannel } from '../../../core/rpc/port-channel.ts';

/** The documents in a tab, and the way into each. */

export interface TabDocument {
  documentId: string;
  parentDocumentId?: string;
  url: string;
  errorOccurred: boolean;
}

export async function listDocuments(tabId: number): Promise<TabDocument[]> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  return frames.filter(({ documentLifecycle }) => documentLifecycle === 'active');
}

/** The port closes when the signal aborts. */
export async function connectDriver(
  tabId: number,
  documentId: string,
  signal: AbortSignal,
): Promise<Client<never>['forward']> {
  await chrome.scripting.executeScript({
    target: { tabId, documentIds: [documentId] },
    files: [driverFile],
    injectImmediately: true,
  });
  const client = createClient<never>(
    portChannel(() => {
      signal.throwIfAborted();
      const port = chrome.tabs.connect(tabId, { name: driverPort, documentId });
      port.onDisconnect.addListener(() => void chrome.runtime.lastError);
      return port;
    }),
  );
  signal.addEventListener('abort', client.disconnect);
  return client.forward;
}

/** Its place in its parent's `frames`, or -1. This and the next read nothing, so its site need not be approved. */
export async function findFrameIndex(tabId: number, documentId: string): Promise<number> {
  const [{ result = -1 } = {}] = await chrome.scripting.executeScript({
    target: { tabId, documentIds: [documentId] },
    func: () => {
      const parent = Reflect.get(self, 'parent');
      return Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(self);
    },
    injectImmediately: true,
  });
  return result;
}

export async function postIdToParent(tabId: number, documentId: string): Promise<void> {
  await chrome.scripting.executeScript({
    target: { tabId, documentIds: [documentId] },
    func: (id: string) => Reflect.get(self, 'parent').postMessage(id, '*'),
    args: [documentId],
    injectImmediately: true,
  });
}

/** `file` is a bundle, which runs in the page's own world. */
export async function injectIntoPage(tabId: number, documentIds: string[], file: string): Promise<void> {
  await chrome.scripting.executeScript({
    target: { tabId, documentIds },
    files: [file],
    world: 'MAIN',
    injectImmediately: true,
  });
}
