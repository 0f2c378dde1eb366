import { effective } from '../../../core/userscript/effective.ts';
import { reloadTabsWithoutRelay } from '../../platform/tabs/restored-tabs.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import { toMatcher } from '../registry/matching.ts';

/**
 * At start-up a restored tab can load before the browser has our registrations. Injecting late would
 * miss `document-start` and expose the bridge, and a tab that was just restored has nothing to lose.
 */
export async function reloadMissedTabs(
  scripts: UserscriptRow[],
  isBlocked: (url: string) => Promise<boolean>,
): Promise<void> {
  const matchers = await Promise.all(scripts.map((script) => toMatcher(effective(script).rules)));
  await reloadTabsWithoutRelay(
    async (url) => /^(https?|file):/.test(url) && matchers.some((fits) => fits({ url })) && !(await isBlocked(url)),
  );
}
