import { HostError, messageOf } from '../../../core/errors.ts';
import { listen, withScope } from '../abortable.ts';
import { createSerial } from '../serial.ts';
import { SessionMap } from '../session-map.ts';
import { getReachableTab } from './reach.ts';

export type Send = <Result = unknown>(method: string, params?: Record<string, unknown>) => Promise<Result>;

/** Attaches the debugger to a tab for just as long as someone needs it, as the browser shows a banner meanwhile. */
export class Debugger {
  readonly #holders = new Map<number, number>();
  /** An attachment outlives a service worker that is stopped. */
  readonly #attached = new SessionMap<true>('debugged-tab');
  readonly #inTurn = createSerial();

  constructor() {
    void this.#inTurn(async () => {
      for (const tabId of [...(await this.#attached.read()).keys()]) await this.#detach(Number(tabId));
    });
  }

  use<T>(tabId: number, outer: AbortSignal, work: (send: Send) => Promise<T>): Promise<T> {
    return withScope(outer, async (signal) => work(await this.hold(tabId, signal)));
  }

  /** Until the signal aborts. */
  async hold(tabId: number, signal: AbortSignal): Promise<Send> {
    signal.throwIfAborted();
    this.#holders.set(tabId, (this.#holders.get(tabId) ?? 0) + 1);
    signal.addEventListener('abort', () => this.#release(tabId));
    await this.#inTurn(() => this.#attach(tabId));

    return async <Result>(method: string, params?: Record<string, unknown>) => {
      // The debugger, unlike a script, could go on into one of our own pages.
      await getReachableTab(tabId);
      signal.throwIfAborted();
      return (await chrome.debugger.sendCommand({ tabId }, method, params)) as Result;
    };
  }

  /** Hears a held tab's events until the signal aborts. */
  watch(tabId: number, onEvent: (method: string, params: Record<string, unknown>) => void, signal: AbortSignal): void {
    listen(
      chrome.debugger.onEvent,
      (from, method, params) => from.tabId === tabId && onEvent(method, { ...params }),
      signal,
    );
  }

  /** The debugger knows a tab and its top frame by one id. */
  async isTopFrame(tabId: number, frameId: string): Promise<boolean> {
    return (await chrome.debugger.getTargets()).some((target) => target.tabId === tabId && target.id === frameId);
  }

  /** Hears when the user cancels the browser's banner, or the browser takes the debugger away. */
  watchDetach(tabId: number, onDetach: (isByUser: boolean) => void, signal: AbortSignal): void {
    listen(
      chrome.debugger.onDetach,
      (from, reason) => from.tabId === tabId && onDetach(reason === 'canceled_by_user'),
      signal,
    );
  }

  async #attach(tabId: number): Promise<void> {
    await this.#attached.set(String(tabId), true);
    // Tried each time, since the user may have dismissed the banner.
    await chrome.debugger.attach({ tabId }, '1.3').catch((error: unknown) => {
      if (/already attached/.test(messageOf(error))) return;
      throw new HostError('denied', `The debugger cannot be attached to tab ${tabId}: ${messageOf(error)}`);
    });
  }

  #release(tabId: number): void {
    const left = (this.#holders.get(tabId) ?? 1) - 1;
    if (left > 0) this.#holders.set(tabId, left);
    else this.#holders.delete(tabId);
    void this.#inTurn(async () => this.#holders.has(tabId) || this.#detach(tabId));
  }

  async #detach(tabId: number): Promise<void> {
    // It fails where the tab is gone or the user has detached it.
    await chrome.debugger.detach({ tabId }).catch(() => {});
    await this.#attached.delete(String(tabId));
  }
}
