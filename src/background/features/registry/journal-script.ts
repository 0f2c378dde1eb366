import journalFile from 'bundle-file:content/journal';
import browser from 'webextension-polyfill';
import { valueWriteGrants } from '../../../core/grants.ts';
import { toBrowserPatterns, withoutGlobs } from '../../../core/userscript/browser-patterns.ts';
import { effective } from '../../../core/userscript/effective.ts';
import type { UserscriptRow } from '../../store/database.ts';

const id = 'journal';

/** Puts the content script of core/protocol/journal.ts wherever a script may write values. */
export async function registerJournal(scripts: UserscriptRow[]): Promise<void> {
  const writers = scripts.filter(({ metadata }) => valueWriteGrants.some((grant) => metadata.grants.includes(grant)));
  const matches = withoutGlobs(toBrowserPatterns(writers.flatMap((script) => effective(script).rules.include)));
  const script = {
    id,
    js: [journalFile],
    runAt: 'document_start' as const,
    allFrames: true,
    matches,
  };
  const [registered] = await browser.scripting.getRegisteredContentScripts({ ids: [id] });
  if (!registered) await browser.scripting.registerContentScripts([script]);
  else if (String(registered.matches?.toSorted()) !== String(script.matches.toSorted()))
    await browser.scripting.updateContentScripts([script]);
}
