import browser from 'webextension-polyfill';

/** The popup's browser calls. A page cannot import those of the service worker. */

export interface Tab {
  id: number;
  url: string;
}

/** The active tab, unless that is this very page, opened as a tab. */
export async function findTab(): Promise<Tab> {
  const [own, tabs] = await Promise.all([browser.tabs.getCurrent(), browser.tabs.query({ currentWindow: true })]);
  const others = tabs.filter(({ id }) => id !== own?.id).sort((a, b) => b.lastAccessed - a.lastAccessed);
  const { id = -1, url = '' } = others.find(({ active }) => active) ?? others[0] ?? {};
  return { id, url };
}

export function reloadTab({ id }: Tab): Promise<void> {
  return browser.tabs.reload(id);
}

/** A private window cannot show a page of ours. Unlike a link, this call makes the browser find or open a normal one. */
export async function openOwnPage(url: string): Promise<void> {
  const { windowId } = await browser.tabs.create({ url });
  await browser.windows.update(windowId, { focused: true });
}
