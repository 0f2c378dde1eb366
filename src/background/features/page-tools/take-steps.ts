import type { Download } from '../../../core/api/page-tool-apis.ts';
import { toWire, type WireError } from '../../../core/errors.ts';
import { describeLocator, locatorOf, type Step } from '../../../core/page/step.ts';
import { getReachableTab } from '../../platform/tabs/reach.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { actions } from './actions/actions.ts';
import { Downloads } from './downloads.ts';
import type { Turn } from './drives.ts';
import type { Recordings } from './recordings.ts';
import { andSettle } from './settle.ts';

export interface StepDeps {
  workspace: Workspace;
  recordings: Recordings;
  privateStoreId?: string;
}

export interface Taken {
  completed: number;
  hasNavigated: boolean;
  openedTabIds: number[];
  downloads: Download[];
  /** What the caller should know beside what the page shows. */
  notes: Set<string>;
  failure?: WireError;
}

const defaultTimeoutMs = { wait: 15_000, other: 5000 };

/** Stops at the first that fails. */
export async function takeSteps(
  turn: Turn,
  steps: Step[],
  { workspace, recordings, privateStoreId }: StepDeps,
): Promise<Taken> {
  const { drive, access } = turn;
  const downloads = new Downloads(turn, workspace, privateStoreId);
  const taken: Taken = {
    completed: 0,
    hasNavigated: false,
    openedTabIds: [],
    downloads: downloads.saved,
    notes: new Set(),
  };
  await Promise.all([
    downloads.intercept(),
    holdBackChoosers(
      turn,
      () =>
        steps[taken.completed]?.action !== 'upload' &&
        taken.notes.add('It asks for a file. Use the action upload on it.'),
    ),
  ]);

  let hasActed = false;
  async function take(step: Step): Promise<void> {
    hasActed = false;
    const { url } = await getReachableTab(drive.tabId);
    if (url.startsWith('http')) await access.require(url);
    const reply = { accepts: step.dialog === 'accept', answer: step.answer };
    const opened: number[] = [];
    async function settled(cause: () => Promise<unknown>): Promise<void> {
      hasActed = true;
      const { hasNavigated, status, openedTabIds, isUnfinished } = await andSettle(turn, downloads, reply, cause);
      taken.hasNavigated ||= hasNavigated;
      opened.push(...openedTabIds);
      taken.openedTabIds.push(...openedTabIds);
      if (status >= 400) taken.notes.add(`The server answered with the status ${status}.`);
      if (isUnfinished) taken.notes.add('The page is still loading something. A wait step can wait for it.');
    }
    drive.replyToDialogs(reply);
    const timeoutMs = step.timeout ?? defaultTimeoutMs[step.action === 'wait' ? 'wait' : 'other'];
    const done = await actions[step.action]({ turn, step, timeoutMs, workspace, settled }).finally(() =>
      drive.replyToDialogs({ accepts: false }),
    );
    await recordings.add(turn.callerKey, { tabId: drive.tabId, url, step, done, opened });
  }

  for (const step of steps) {
    try {
      await take(step);
      taken.completed++;
    } catch (error) {
      turn.signal.throwIfAborted();
      const { code, message } = toWire(error);
      if (hasActed && step.action !== 'open') await recordings.noteHalfDone(turn.callerKey, drive.tabId, step);
      taken.failure = { code: code === 'internal' ? 'page_error' : code, message };
      break;
    }
  }
  for (const problem of downloads.problems) taken.notes.add(problem);
  return taken;
}

export function nameFailure({ code, message }: WireError, steps: Step[], index: number): WireError {
  const step = steps[index] as Step;
  const what = `${step.action} ${describeLocator(locatorOf(step) ?? {})}`.trim();
  return { code, message: `Step ${index + 1} of ${steps.length} (${what}) failed. ${message}` };
}

/** The system's file chooser would open on the user's screen, and nobody would answer it. */
async function holdBackChoosers({ drive, signal }: Turn, onChooser: () => unknown): Promise<void> {
  const intercept = (enabled: boolean): Promise<unknown> | undefined =>
    drive.send?.('Page.setInterceptFileChooserDialog', { enabled }).catch(() => {});
  drive.debugger.watch(drive.tabId, (method) => method === 'Page.fileChooserOpened' && onChooser(), signal);
  signal.addEventListener('abort', () => intercept(false));
  await intercept(true);
}
