import selectorToolsFile from 'bundle-file:content/selector-tools/selector-tools';
import { HostError, messageOf } from '../../../core/errors.ts';
import { formatBytes, limits } from '../../../core/limits.ts';
import type { SelectorTools } from '../../../core/protocol/selector-tools.ts';
import { asAsyncFunction } from '../../../core/source-text.ts';
import * as z from '../../../core/zod.ts';
import { delay, withScope } from '../../platform/abortable.ts';
import { readOwnFile } from '../../platform/extension.ts';
import { Lazy } from '../../platform/lazy.ts';
import type { Debugger } from '../../platform/tabs/debugger.ts';
import { inject, mayInject } from '../../platform/tabs/inject.ts';
import { nextDocument } from '../../platform/tabs/navigation.ts';
import { getReachableTab, type Tab } from '../../platform/tabs/reach.ts';
import type { SiteAccess } from '../approvals/site-access.ts';
import { inWorld, pageWorld, relayWorld } from '../registry/worlds.ts';

/** One call's hold on one tab. */
export interface Target {
  tab: Tab;
  debugger: Debugger;
  access: SiteAccess;
  signal: AbortSignal;
}

const selectorTools = new Lazy(() => readOwnFile(selectorToolsFile));

const lateAnswerMs = 100;
const stuckMs = 10_000;

const outcomeSchema = z.object({ json: z.optional(z.string()), error: z.optional(z.string()) });

/** `body` must have been checked to be the body of a function. */
export async function evaluateInPage(target: Target, body: string): Promise<unknown> {
  return evaluate(await admitted(target, 'code'), `(${asAsyncFunction(body)})()`, pageWorld, false);
}

/** Only a wait starts before the page has been parsed. */
export async function useTool<Name extends keyof SelectorTools>(
  target: Target,
  name: Name,
  ...args: Parameters<SelectorTools[Name]>
): Promise<Awaited<ReturnType<SelectorTools[Name]>>> {
  const call = `${await selectorTools.get()}.tools.${name}(...${JSON.stringify(args)})`;
  const isWait = name === 'waitFor';
  async function attempt(): Promise<never> {
    const answer = evaluate(await admitted(target, 'site'), call, relayWorld, isWait);
    return (isWait ? answer : unlessStuck(target, answer)) as Promise<never>;
  }
  // A read right after a click is meant for the page that the click leads to.
  return name === 'read' || name === 'measure'
    ? attempt().catch((error: unknown) => ignoreLeaving(error) ?? attempt())
    : attempt();
}

/** With the page that the tab shows now, which need not be the one that the call began with. */
async function admitted(target: Target, kind: 'site' | 'code'): Promise<Target> {
  if (target.access.isUnlimited) return target;
  const tab = await getReachableTab(target.tab.id);
  await target.access.require(tab.url, { kind });
  return { ...target, tab };
}

/** A page with an open dialog answers nothing, and only a debugger that was there before can close that. */
export function unlessStuck<T>(
  { tab, signal }: { tab: { id: number }; signal: AbortSignal },
  work: Promise<T>,
): Promise<T> {
  const message = `Tab ${tab.id} does not answer: its page is busy, still loading, or shows a dialog that the user must close. act and startMonitor answer the dialogs that open while they run.`;
  return withScope(signal, (scope) =>
    Promise.race([work, delay(stuckMs, scope).then(() => Promise.reject(new HostError('page_error', message)))]),
  );
}

export function ignoreLeaving(error: unknown): undefined {
  if (!(error instanceof HostError) || error.code !== 'interrupted') throw error;
}

async function evaluate(target: Target, expression: string, world: string, isUrgent: boolean): Promise<unknown> {
  const { tab, signal } = target;
  signal.throwIfAborted();
  const tooLarge = `The result cannot be larger than ${formatBytes(limits.valueBytes)}.`;
  // The tab may have gone on to one of our pages or another site since it was checked. Nothing can shadow `this.location`.
  const isOnSite =
    target.access.isUnlimited || `this.location.hostname === ${JSON.stringify(new URL(tab.url).hostname)}`;
  const code = `this.location.protocol !== 'chrome-extension:' && ${isOnSite} && (async (stringify) => {
    try { const json = stringify(await ${expression});
      return json?.length > ${limits.valueBytes} ? { error: '${tooLarge}' } : { json };
    } catch (error) { return { error: error?.constructor === Object ? stringify(error) : String(error).replace(/^Error: /, '') }; }
  })(JSON.stringify)`;

  // A user script needs no debugger, and so shows no banner. It cannot enter a blank tab.
  const canInject = tab.url.startsWith('http') && (await mayInject());
  const run = (scope: AbortSignal): Promise<unknown> =>
    Promise.race([
      // A page that goes into the back/forward cache never answers. One that answered as it left may be heard late.
      nextDocument(tab.id, scope).then(() => delay(lateAnswerMs, scope)),
      canInject ? inject(tab.id, code, inWorld(world), isUrgent) : debug({ ...target, signal: scope }, code, world),
    ]);
  const reply = await withScope(signal, run).catch((error: unknown) => {
    throw error instanceof HostError
      ? error
      : new HostError('page_error', `Tab ${tab.id} did not take the script: ${messageOf(error)}`);
  });

  const { data: outcome } = outcomeSchema.safeParse(reply);
  if (!outcome) {
    await getReachableTab(tab.id);
    throw new HostError('interrupted', `The page in tab ${tab.id} was left before the script ended.`);
  }
  if (outcome.error !== undefined) throw new HostError('page_error', outcome.error);
  return outcome.json === undefined ? undefined : JSON.parse(outcome.json);
}

function debug({ tab, debugger: tool, signal }: Target, expression: string, world: string): Promise<unknown> {
  return tool.use(tab.id, signal, async (send) => {
    let contextId: number | undefined;
    if (world !== pageWorld) {
      const { frameTree } = await send<{ frameTree: { frame: { id: string } } }>('Page.getFrameTree');
      const created = await send<{ executionContextId: number }>('Page.createIsolatedWorld', {
        frameId: frameTree.frame.id,
        worldName: world,
      });
      contextId = created.executionContextId;
    }
    const options = { expression, contextId, awaitPromise: true, returnByValue: true };
    return (await send<{ result: { value?: unknown } }>('Runtime.evaluate', options)).result.value;
  });
}
