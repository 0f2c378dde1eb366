/** Writes on the toolbar button, for one tab. */
export function setBadgeText(tabId: number, text: string): Promise<void> {
  return chrome.action.setBadgeText({ tabId, text });
}

export function setBadgeColour(color: string): Promise<void> {
  return chrome.action.setBadgeBackgroundColor({ color });
}
