import { effective } from '../../../core/userscript/effective.ts';
import { fitsRules } from '../../../core/userscript/url-rules.ts';
import { reloadTabsWithoutRelay } from '../../platform/tabs/restored-tabs.ts';
import type { UserscriptRow } from '../../store/schema.ts';

/**
 * At start-up a restored tab can load before the browser has our registrations. Injecting late would
 * miss `document-start` and expose the bridge, and a tab that was just restored has nothing to lose.
 */
export async function reloadMissedTabs(scripts: UserscriptRow[]): Promise<void> {
  const allRules = scripts.map((script) => effective(script).rules);
  await reloadTabsWithoutRelay((url) => /^(https?|file):/.test(url) && allRules.some((rules) => fitsRules(rules, url)));
}
