import { HostError } from '../../../core/errors.ts';
import { siteOf } from '../../../core/page/site.ts';
import type { Locator } from '../../../core/page/step.ts';
import type { Match } from '../../../core/protocol/driver.ts';
import { delay } from '../../platform/abortable.ts';
import type { Turn } from './drives.ts';
import { type Frame, hasUnapproved, isGone, withInner } from './frames.ts';
import { findListeners } from './listeners.ts';

export interface Found {
  frame: Frame;
  ref: string;
}

interface Search {
  timeoutMs: number;
  isForUpload?: boolean;
  /** Says why it cannot be used yet. */
  check?(found: Found): Promise<string | undefined>;
}

type Candidate = Match & Found;

const mostListed = 10;
/** What is only late should bring no prompt about the frames of advertisements. */
const askAfterMs = 700;

/** Tries until `attempt` gives no error. It is told whether the time has come to ask about frames. */
export async function keepTrying<T>(
  turn: Turn,
  timeoutMs: number,
  attempt: (asksForFrames: boolean) => Promise<T | HostError>,
): Promise<T> {
  let waitedMs = 0;
  for (let tries = 1; ; tries++) {
    const startedAt = performance.now();
    const outcome = await attempt(waitedMs >= Math.min(askAfterMs, timeoutMs)).catch((error: unknown) =>
      isGone(error) ? (error as HostError) : Promise.reject(error),
    );
    if (!(outcome instanceof HostError)) return outcome;
    if (waitedMs >= timeoutMs) throw outcome;
    await delay(Math.min(20 * tries, 200), turn.signal);
    // The time of a prompt does not count.
    waitedMs += Math.min(performance.now() - startedAt, 1000);
  }
}

/** Waits for the one element that a locator means. */
export function find(turn: Turn, locator: Locator, { timeoutMs, isForUpload = false, check }: Search): Promise<Found> {
  return keepTrying(turn, timeoutMs, async (asks) => {
    let seen = await look(turn, locator, isForUpload, false);
    if (seen.matches.length === 0 && seen.top && hasUnapproved(seen.top) && (asks || locator.ref))
      seen = await look(turn, locator, isForUpload, true);
    const { matches, near, hiddenCount, top } = seen;
    if (matches.length > 1 && !locator.nth)
      throw new HostError(
        'validation',
        `${matches.length} elements fit. Give a ref, or add within or nth to the target.${list(matches)}`,
      );
    const found = matches[(locator.nth ?? 1) - 1];
    if (found) {
      const problem = await check?.(found);
      return problem ? new HostError('page_error', problem) : found;
    }
    if (hiddenCount > 0) return new HostError('page_error', 'It is hidden.');
    if (locator.ref)
      throw new HostError(
        'not_found',
        'Element not found: the ref is not in this page, or no longer. Take a new snapshot.',
      );
    const closed = new Set(
      (top ? withInner(top) : []).flatMap(({ slots }) =>
        slots.flatMap(({ url, frame }) => (url && !frame ? siteOf(url) : [])),
      ),
    );
    const unseen = closed.size > 0 ? ` The frames of ${[...closed].join(', ')} are not approved.` : '';
    const others = [...matches, ...near];
    return new HostError(
      'not_found',
      `Element not found: nothing visible fits.${unseen}${others.length > 0 ? ` The nearest:${list(others)}` : ''}`,
    );
  });
}

const list = (candidates: Candidate[]): string =>
  candidates
    .slice(0, mostListed)
    .map(({ description }) => `\n- ${description}`)
    .join('');

export async function look(
  turn: Turn,
  locator: Locator,
  isForUpload: boolean,
  asksForFrames: boolean,
): Promise<{ top?: Frame; matches: Candidate[]; near: Candidate[]; hiddenCount: number }> {
  const { counter } = turn.drive;
  const top = await turn.readFrames(asksForFrames);
  if (top && !locator.ref && !locator.selector && (locator.role ?? 'clickable') === 'clickable')
    await findListeners(turn, top);
  const all = { exact: [] as Candidate[], loose: [] as Candidate[], near: [] as Candidate[], hiddenCount: 0 };
  for (const frame of top ? withInner(top) : []) {
    const found = await frame
      .call('locate', locator, { ...counter, isForUpload })
      .catch((error: unknown) => (frame.parent && isGone(error) ? undefined : Promise.reject(error)));
    if (!found) continue;
    counter.lastRef = found.lastRef;
    all.hiddenCount += found.hiddenCount;
    for (const group of ['exact', 'loose', 'near'] as const)
      all[group] = all[group].concat(found[group].map((match) => ({ ...match, frame })));
  }
  return { top, matches: all.exact.length > 0 ? all.exact : all.loose, near: all.near, hiddenCount: all.hiddenCount };
}
