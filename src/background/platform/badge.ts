/** Writes on the toolbar button, for one tab or for all that have no text of their own. */
export async function setBadge({ text, colour }: { text: string; colour: string }, tabId?: number): Promise<void> {
  await Promise.all([
    chrome.action.setBadgeBackgroundColor({ tabId, color: colour }),
    chrome.action.setBadgeText({ tabId, text }),
  ]);
}
