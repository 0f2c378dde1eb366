import browser from 'webextension-polyfill';

/** Writes on the toolbar button, for one tab. */
export function setBadgeText(tabId: number, text: string): Promise<void> {
  return browser.action.setBadgeText({ tabId, text });
}
