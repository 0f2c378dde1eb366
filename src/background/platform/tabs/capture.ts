import { getReachableTab, type Tab } from './reach.ts';

/** A picture of a tab that is in front, as a data: address. It needs no debugger. */
export async function captureIfVisible(
  tab: Tab,
  format: { format: 'jpeg'; quality: number },
): Promise<string | undefined> {
  if (!tab.active) return undefined;
  // It fails for a hidden window, a blank tab, or more than two pictures a second.
  const dataUrl = await chrome.tabs.captureVisibleTab(tab.windowId, format).catch(() => undefined);
  // It shows whatever is in front by then.
  return dataUrl && (await getReachableTab(tab.id)).active ? dataUrl : undefined;
}
