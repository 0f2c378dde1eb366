import { sendToRelay } from './messages.ts';

const pollMs = 100;
const maxPolls = 100;

/** Reloads each tab whose address needs a relay, and whose page has none. */
export async function reloadTabsWithoutRelay(needsRelay: (url: string) => Promise<boolean>): Promise<void> {
  async function check({ id = -1, url: firstUrl, pendingUrl }: chrome.tabs.Tab): Promise<void> {
    const wanted = pendingUrl || firstUrl || '';
    if (!(await needsRelay(wanted))) return;

    // Whether a tab that is still on its way got the scripts shows only once it is there.
    for (let polls = 0; polls < maxPolls; polls++) {
      const { url, status } = await chrome.tabs.get(id);
      if (await sendToRelay(id, { frameId: 0 }, { type: 'describe' }).catch(() => undefined)) return;
      if (status !== 'loading') return status === 'complete' && url === wanted ? chrome.tabs.reload(id) : undefined;
      await new Promise((resolve) => setTimeout(resolve, pollMs));
    }
    await chrome.tabs.reload(id);
  }

  await Promise.allSettled((await chrome.tabs.query({ discarded: false })).map(check));
}
