import { findActiveTab } from './tab-strip.ts';

export interface NewTab {
  url: string;
  isPrivate: boolean;
  active?: boolean;
  pinned?: boolean;
  /** The tab in whose window it opens. With `insert`, it comes right after that. */
  opener?: { tabId: number; insert: boolean; setParent?: boolean };
}

/** Always names the window: the browser would take the one in front, be it private or normal. Gives the tab's id. */
export async function openTab({ isPrivate, opener, ...tab }: NewTab): Promise<number> {
  // The opener may have closed already, or be in a window without tabs.
  const beside = opener && (await openBeside(opener, tab).catch(() => undefined));
  const { id } = beside ?? (await openInFront(isPrivate, tab));
  if (id === undefined) throw new Error('The browser opened no tab.');
  return id;
}

type Properties = Omit<NewTab, 'isPrivate' | 'opener'>;

async function openBeside(
  { tabId, insert, setParent = true }: NonNullable<NewTab['opener']>,
  tab: Properties,
): Promise<{ id?: number }> {
  const { windowId, index } = await chrome.tabs.get(tabId);
  return chrome.tabs.create({
    ...tab,
    windowId,
    openerTabId: setParent ? tabId : undefined,
    index: insert ? index + 1 : undefined,
  });
}

async function openInFront(isPrivate: boolean, tab: Properties): Promise<{ id?: number }> {
  const front = await findActiveTab(isPrivate);
  if (front) return chrome.tabs.create({ ...tab, windowId: front.windowId });
  const window = await chrome.windows.create({ url: tab.url, incognito: isPrivate, focused: tab.active ?? true });
  const id = window?.tabs?.[0]?.id;
  if (id !== undefined && tab.pinned) await chrome.tabs.update(id, { pinned: true });
  return { id };
}
