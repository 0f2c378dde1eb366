import journalFile from 'bundle-file:content/journal';
import privateTabFile from 'bundle-file:content/private-tab';
import { valueWriteGrants } from '../../../core/grants.ts';
import { toBrowserPatterns, withoutGlobs } from '../../../core/userscript/browser-patterns.ts';
import { effective } from '../../../core/userscript/effective.ts';
import { setContentScript } from '../../platform/content-scripts.ts';
import { isAllowedInPrivate } from '../../platform/extension.ts';
import type { UserscriptRow } from '../../store/schema.ts';

export function writesValues({ metadata }: UserscriptRow): boolean {
  return valueWriteGrants.some((grant) => metadata.grants.includes(grant));
}

const matchesOf = (scripts: UserscriptRow[]): string[] =>
  withoutGlobs(toBrowserPatterns(scripts.flatMap((script) => effective(script).rules.include)));

/** What the relay cannot do from its own world. See journal.ts and private-tab.ts in core/protocol. */
export async function registerContentScripts(scripts: UserscriptRow[]): Promise<void> {
  await setContentScript({ id: 'journal', js: [journalFile], matches: matchesOf(scripts.filter(writesValues)) });
  const inPrivate = (await isAllowedInPrivate()) ? scripts : [];
  await setContentScript({ id: 'private-tab', js: [privateTabFile], matches: matchesOf(inPrivate) });
}
