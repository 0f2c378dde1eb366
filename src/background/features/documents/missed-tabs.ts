import browser from 'webextension-polyfill';
import type { ToDocument } from '../../../core/protocol/document.ts';
import { effective } from '../../../core/userscript/effective.ts';
import { fitsRules } from '../../../core/userscript/url-rules.ts';
import type { UserscriptRow } from '../../store/database.ts';

/**
 * At start-up a restored tab can load before the browser has our registrations. Injecting late would
 * miss `document-start` and expose the bridge, and a tab that was just restored has nothing to lose.
 */
export async function reloadMissedTabs(scripts: UserscriptRow[]): Promise<void> {
  const allRules = scripts.map((script) => effective(script).rules);
  const tabs = await browser.tabs.query({ discarded: false });
  await Promise.allSettled(
    tabs.map(async ({ id, url, pendingUrl, status }) => {
      if (id === undefined || !url || pendingUrl || status === 'unloaded' || !/^(https?|file):/.test(url)) return;
      if (!allRules.some((rules) => fitsRules(rules, url))) return;
      await browser.tabs
        .sendMessage(id, { type: 'describe' } satisfies ToDocument, { frameId: 0 })
        .catch(() => browser.tabs.reload(id));
    }),
  );
}
