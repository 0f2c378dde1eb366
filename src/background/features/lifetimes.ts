import { HostError } from '../../core/errors.ts';
import type { Exchange } from '../../core/rpc/session.ts';

/** One signal for each userscript, skill, client and space, which removing it or switching it off aborts. */
export class Lifetimes {
  readonly #open = new Map<string, AbortController>();

  has(id: string): boolean {
    return this.#open.has(id);
  }

  signalOf(id: string): AbortSignal {
    const controller = this.#open.get(id) ?? new AbortController();
    this.#open.set(id, controller);
    return controller.signal;
  }

  /** If it comes back, it has a new signal. */
  end(id: string, reason = new HostError('cancelled', 'The caller has been removed.')): void {
    const controller = this.#open.get(id);
    this.#open.delete(id);
    controller?.abort(reason);
  }
}

/** Gives a function that ties a call to `lifetime`. A listener for each call would take quadratic time in a burst. */
export function tieCallsTo(
  lifetime: AbortSignal,
  connection: AbortSignal,
): <T>(call: Exchange, work: Promise<T>) => Promise<T> {
  const open = new Set<Exchange>();
  const abortAll = (): void => {
    for (const call of open) call.abort(lifetime.reason);
  };
  lifetime.addEventListener('abort', abortAll, { signal: connection });
  return (call, work) => {
    open.add(call);
    return work.finally(() => open.delete(call));
  };
}
