import type { TabScript } from '../../../core/api/userscript-page-apis.ts';
import { effective, sitePattern } from '../../../core/userscript/effective.ts';
import { fitsRules } from '../../../core/userscript/url-rules.ts';
import { readTabUrl } from '../../platform/tabs/tab-strip.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import { toSummary } from '../userscripts/manage.ts';
import type { Documents } from './documents.ts';

/** The scripts that ran in a tab, and those that would if they were switched on. */
export async function describeTab(documents: Documents, scripts: UserscriptRow[], tabId: number): Promise<TabScript[]> {
  const [url, described] = await Promise.all([readTabUrl(tabId), documents.describe(tabId)]);
  const appearances = Map.groupBy(
    described.flatMap(({ documentId, scripts }) => scripts.map((script) => ({ ...script, documentId }))),
    ({ token }) => token,
  );

  return scripts.flatMap((script) => {
    const ran = appearances.get(script.token) ?? [];
    const { rules } = effective(script);
    const isOffForSite = url !== undefined && script.settings.added.excludeMatches.includes(sitePattern(url));
    const couldRun = url !== undefined && /^(https?|file):/.test(url) && (isOffForSite || fitsRules(rules, url));
    if (ran.length === 0 && !couldRun) return [];

    // A script that runs in several frames lists each command once, from the first frame that has it.
    const withMenus = script.metadata.grants.includes('GM_registerMenuCommand') ? ran : [];
    const all = withMenus.flatMap(({ commands, documentId }) =>
      commands.map((command) => ({ ...command, documentId })),
    );
    const commands = [...Map.groupBy(all, ({ text }) => text).values()].flatMap((twins) =>
      twins.filter(({ documentId }) => documentId === twins[0]?.documentId),
    );
    return { script: toSummary(script), hasRun: ran.length > 0, isOffForSite, commands };
  });
}
