import type { DomOutput } from '../../../core/api/dom-apis.ts';
import { HostError } from '../../../core/errors.ts';
import { delay, untilAborted, withScope } from '../../platform/abortable.ts';
import { nextDocument } from '../../platform/tabs/navigation.ts';
import { getReachableTab } from '../../platform/tabs/reach.ts';
import { type Target, useTool } from './evaluate.ts';

/** Lets the page give its answer to a timeout of zero. */
const answerMs = 250;

/** The page reports changes to its DOM. Each new document in the tab is asked afresh. */
export function waitFor(target: Target, selector: string, timeoutMs: number): Promise<DomOutput<'waitFor'>> {
  const endsAt = performance.now() + timeoutMs;

  async function askDocument(signal: AbortSignal): Promise<DomOutput<'waitFor'> | undefined> {
    const changed = nextDocument(target.tab.id, signal).then(() => undefined);
    const tab = await getReachableTab(target.tab.id);
    const answer = useTool({ ...target, tab, signal }, 'waitFor', selector, endsAt - performance.now()).catch(
      (error: unknown) => {
        if (error instanceof HostError && (error.code === 'denied' || /valid selector/.test(error.message)))
          throw error;
        return untilAborted(changed, signal);
      },
    );
    return Promise.race([answer, changed]);
  }

  return withScope(target.signal, (signal) => {
    async function ask(): Promise<DomOutput<'waitFor'>> {
      return (await withScope(signal, askDocument)) ?? ask();
    }
    // The timers of a tab in the background are throttled.
    return Promise.race([ask(), delay(timeoutMs + answerMs, signal).then(() => ({ found: false }))]);
  });
}
