import type { Acted } from '../../../core/api/page-tool-apis.ts';
import { messageOf, type WireError } from '../../../core/errors.ts';
import { describeChanges } from '../../../core/page/changes.ts';
import { cut, defaultMaxChars, formatLine } from '../../../core/page/lines.ts';
import { siteOf } from '../../../core/page/site.ts';
import type { Step } from '../../../core/page/step.ts';
import { getReachableTab, getTab } from '../../platform/tabs/reach.ts';
import type { Drive } from './drive.ts';
import type { Turn } from './drives.ts';
import { describeTab, readLines, untilRead } from './read.ts';
import { noPage } from './snapshot.ts';
import { nameFailure, type StepDeps, takeSteps } from './take-steps.ts';

/** A caller that wants more of a new page can ask for it. */
const mostChangeChars = defaultMaxChars / 4;

export async function act(turn: Turn, steps: Step[], deps: StepDeps): Promise<Acted & { failure?: WireError }> {
  const { drive, access, callerKey } = turn;
  const { url: urlBefore } = await getReachableTab(drive.tabId);
  const before = drive.seen?.caller === callerKey ? drive.seen : await see(turn);
  const { completed, hasNavigated, openedTabIds, downloads, notes, failure } = await takeSteps(turn, steps, deps);

  const changes = await describeAfter(turn, before, failure?.code !== 'denied').catch((error: unknown) => {
    turn.signal.throwIfAborted();
    return `[The page cannot be read now. ${messageOf(error)}]`;
  });
  const newTabs = openedTabIds.map(async (tabId) => {
    const tab = await getReachableTab(tabId).catch(() => undefined);
    return tab ? { tabId, url: await access.shorten(tab.pendingUrl ?? tab.url) } : [];
  });
  const page = await describeTab(turn);
  return {
    tabId: drive.tabId,
    ...page,
    completed,
    navigated: hasNavigated || page.url !== urlBefore,
    changes: [changes, ...Array.from(notes, (note) => `[${note}]`)].join('\n'),
    downloads,
    newTabs: (await Promise.all(newTabs)).flat(),
    failure: failure && nameFailure(failure, steps, completed),
  };
}

function see(turn: Turn): Promise<Drive['seen']> {
  return untilRead(async () => {
    const top = await turn.readFrames();
    turn.drive.seen = top && { caller: turn.callerKey, documentId: top.documentId, lines: await readLines(turn, top) };
    return turn.drive.seen;
  });
}

async function describeAfter(turn: Turn, before: Drive['seen'], mayAsk: boolean): Promise<string> {
  const tab = await getTab(turn.drive.tabId).catch(() => undefined);
  if (!tab) return '[The tab is closed.]';
  if (tab.url.startsWith('http') && !(await (mayAsk ? turn.access.ask(tab.url) : turn.access.has(tab.url))))
    return `[The tab is on ${siteOf(tab.url)}, which is not approved.]`;
  const after = await see(turn);
  if (!after) return `[${noPage}]`;
  const isSame = before !== undefined && before.documentId === after.documentId;
  const texts = isSame ? describeChanges(before.lines, after.lines) : ['A new page:', ...after.lines.map(formatLine)];
  if (texts.some((text) => text.endsWith(']') && text.includes('[not approved: ')))
    texts.unshift('[A snapshot asks the user about the frames that are not approved.]');
  return cut(texts, mostChangeChars, 0, () => 'Take a snapshot for the rest.');
}
