import browser from 'webextension-polyfill';

export async function readTabUrl(tabId: number): Promise<string | undefined> {
  return (await browser.tabs.get(tabId)).url;
}

export function closeTab(tabId: number): Promise<void> {
  return browser.tabs.remove(tabId);
}

/** Brings its window to the front too. */
export async function focusTab(tabId: number): Promise<void> {
  const tab = await browser.tabs.update(tabId, { active: true });
  if (tab) await browser.windows.update(tab.windowId, { focused: true });
}

/** While it lasts, every tab that closes wakes the service worker. Watching twice does nothing. */
export function watchClosedTabs(onClosed: (tabId: number) => void): void {
  browser.tabs.onRemoved.addListener(onClosed);
}

export function unwatchClosedTabs(onClosed: (tabId: number) => void): void {
  browser.tabs.onRemoved.removeListener(onClosed);
}
