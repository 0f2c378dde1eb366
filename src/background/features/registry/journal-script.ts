import journalFile from 'bundle-file:content/journal';
import { valueWriteGrants } from '../../../core/grants.ts';
import { toBrowserPatterns, withoutGlobs } from '../../../core/userscript/browser-patterns.ts';
import { effective } from '../../../core/userscript/effective.ts';
import { setContentScript } from '../../platform/content-scripts.ts';
import type { UserscriptRow } from '../../store/schema.ts';

export function writesValues({ metadata }: UserscriptRow): boolean {
  return valueWriteGrants.some((grant) => metadata.grants.includes(grant));
}

/** Puts the content script of core/protocol/journal.ts wherever a script may write values. */
export async function registerJournal(scripts: UserscriptRow[]): Promise<void> {
  const writers = scripts.filter(writesValues);
  const matches = withoutGlobs(toBrowserPatterns(writers.flatMap((script) => effective(script).rules.include)));
  await setContentScript({ id: 'journal', js: [journalFile], matches });
}
