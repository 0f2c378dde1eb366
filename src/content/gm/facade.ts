import type { Grant } from '../../core/grants.ts';
import { apply, writeLog } from '../runtime/natives.ts';
import { promise } from '../runtime/promise.ts';

type AnyFunction = (...args: never[]) => unknown;

/** One API in its two spellings: `GM_x`, and `GM[name]`, which gives a promise. */
export interface Spellings {
  name: string;
  plain: AnyFunction | object;
  promised: AnyFunction | object;
}

export type Facade = Partial<Record<Grant, Spellings>>;

/** For an API whose `GM.x` is its `GM_x` in a promise. */
export function both(name: string, plain: AnyFunction): Spellings {
  return { name, plain, promised: (...args: never[]) => promise((resolve) => resolve(apply(plain, undefined, args))) };
}

/** The outcome of a call whose caller has no way to hear of a failure. */
export function logFailure(api: string): { onValue(): void; onError(error: Error): void } {
  return { onValue(): void {}, onError: ({ message }) => writeLog(`${api} failed: ${message}`) };
}
