import { bare, defineProperty, OwnPromise, ownThen } from './natives.ts';

export type Resolve = (value?: unknown) => void;

/** A promise for a script. Its own `then` and `constructor` keep a patched `Promise.prototype` from seeing the result. */
export function promise(start: (resolve: Resolve, reject: Resolve) => void): Promise<unknown> {
  const made = new OwnPromise(start);
  defineProperty(made, 'then', bare({ value: ownThen, writable: true, configurable: true }));
  defineProperty(made, 'constructor', bare({ value: OwnPromise, writable: true, configurable: true }));
  return made;
}
