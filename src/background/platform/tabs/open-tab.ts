import browser from 'webextension-polyfill';

export interface NewTab {
  url: string;
  active?: boolean;
  pinned?: boolean;
  /** The tab in whose window it opens. With `insert`, it comes right after that. */
  opener?: { tabId: number; insert: boolean };
}

export async function openTab({ opener, ...tab }: NewTab): Promise<chrome.tabs.Tab> {
  // The opener may have closed already, or be in a window without tabs.
  const parent = opener && (await browser.tabs.get(opener.tabId).catch(() => undefined));
  const beside = parent && {
    windowId: parent.windowId,
    openerTabId: parent.id,
    index: opener.insert ? parent.index + 1 : undefined,
  };
  return browser.tabs.create({ ...tab, ...beside }).catch(() => browser.tabs.create(tab));
}
