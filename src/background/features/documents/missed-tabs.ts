import browser from 'webextension-polyfill';
import type { ToDocument } from '../../../core/protocol/document.ts';
import { effective } from '../../../core/userscript/effective.ts';
import { fitsRules } from '../../../core/userscript/url-rules.ts';
import type { UserscriptRow } from '../../store/schema.ts';

const pollMs = 100;
const maxPolls = 100;

/**
 * At start-up a restored tab can load before the browser has our registrations. Injecting late would
 * miss `document-start` and expose the bridge, and a tab that was just restored has nothing to lose.
 */
export async function reloadMissedTabs(scripts: UserscriptRow[]): Promise<void> {
  const allRules = scripts.map((script) => effective(script).rules);

  async function check({ id = -1, url: firstUrl, pendingUrl }: chrome.tabs.Tab): Promise<void> {
    const wanted = pendingUrl || firstUrl || '';
    if (!/^(https?|file):/.test(wanted) || !allRules.some((rules) => fitsRules(rules, wanted))) return;

    // Whether a tab that is still on its way got the scripts shows only once it is there.
    for (let polls = 0; polls < maxPolls; polls++) {
      const { url, status } = await browser.tabs.get(id);
      const describe: ToDocument = { type: 'describe' };
      if (await browser.tabs.sendMessage(id, describe, { frameId: 0 }).catch(() => undefined)) return;
      if (status !== 'loading') return status === 'complete' && url === wanted ? browser.tabs.reload(id) : undefined;
      await new Promise((resolve) => setTimeout(resolve, pollMs));
    }
    await browser.tabs.reload(id);
  }

  await Promise.allSettled((await browser.tabs.query({ discarded: false })).map(check));
}
