import browser from 'webextension-polyfill';
import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';

/** Which tabs `CAT.agent.dom` may touch: web pages, and no page of the browser or of an extension. */

export type Tab = chrome.tabs.Tab & { id: number; url: string };

export function isInReach(url: string): boolean {
  return /^(https?:|about:blank([?#]|$))/.test(url);
}

export function assertInReach(url: string): void {
  if (isInReach(url)) return;
  // The rest of a prompt's address is what answers it.
  const kind = excerpt(/^[\w-]+:(\/\/)?/.exec(url)?.[0] ?? url);
  throw new HostError('denied', `A ${kind} page is out of reach. Only http and https pages are allowed.`);
}

/** With the address that it is going to, if it has none yet. */
export async function getTab(tabId: number): Promise<Tab> {
  const tab = await browser.tabs.get(tabId).catch(() => {
    throw new HostError('not_found', `Tab ${tabId} not found. It may have been closed.`);
  });
  return { ...tab, id: tabId, url: tab.url || tab.pendingUrl || 'about:blank' };
}

export async function getReachableTab(tabId: number): Promise<Tab> {
  const tab = await getTab(tabId);
  for (const url of [tab.url, tab.pendingUrl ?? tab.url]) assertInReach(url);
  return tab;
}

/** A prompt that has just had the focus is a popup window, and does not count. */
export async function findActiveTabId(): Promise<number> {
  const { id: windowId } = await browser.windows.getLastFocused({ windowTypes: ['normal'] });
  const [tab] = await browser.tabs.query({ active: true, windowId });
  if (tab?.id === undefined) throw new HostError('not_found', 'Active tab not found. Give a tabId.');
  return tab.id;
}
