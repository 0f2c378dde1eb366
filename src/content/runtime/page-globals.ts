import { isEventTarget, isWindow } from './dom-natives.ts';
import {
  apply,
  bare,
  each,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  hasOwn,
  keys,
  ownKeys,
  pageWindow,
  SafeProxy,
  set,
  type Table,
  table,
} from './natives.ts';

/** What a script's own `window` must know of the page's: which names are the browser's, and what those demand. */

export type Bag = Record<PropertyKey, unknown>;
export type AnyFunction = (...args: unknown[]) => unknown;

export const page = pageWindow as unknown as Bag;

/** Holds the elements and frames that have an id or a name. */
const namedObjects = getPrototypeOf(getPrototypeOf(page) as object) as object;
const objectPrototype = getPrototypeOf({}) as object;
const atStart = { window: keys(page), object: ownKeys(objectPrototype), console: bare({ ...pageWindow.console }) };
let origins: Table<'window' | 'object'> | undefined;

/** Where a name came from, if it was there before the page's first script. */
function originOf(key: string): 'window' | 'object' | undefined {
  if (!origins) {
    const found = table<'window' | 'object'>();
    each(atStart.window, (name) => {
      found[name] = 'window';
    });
    each(atStart.object, (name) => {
      found[name as string] = 'object';
    });
    found.dispatchEvent = 'window';
    origins = found;
  }
  return origins[key];
}

/** An element's id, or what was added to `Object.prototype`. Neither is a global that the page meant to have. */
export function isStray(key: string): boolean {
  if (hasOwn(page, key)) return false;
  return hasOwn(namedObjects, key) ? !isWindow(page[key]) : hasOwn(objectPrototype, key) && !originOf(key);
}

export function isReadOnly(key: string): boolean {
  if (key === 'undefined' || key === 'NaN' || key === 'Infinity') return true;
  const descriptor = originOf(key) === 'window' && getOwnPropertyDescriptor(page, key);
  return !!descriptor && hasOwn(descriptor, 'get') && !descriptor.set;
}

export function isEventHandler(key: string): boolean {
  const descriptor = key[0] === 'o' && key[1] === 'n' && getOwnPropertyDescriptor(page, key);
  return !!descriptor && hasOwn(descriptor, 'set');
}

/**
 * The browser's functions refuse any `this` but a real window, and pages replace them with functions that pass theirs on.
 * The page's own get the real window in place of the script's. `eval` must stay itself, to see local names.
 */
export function callableFrom(ownWindow: object, key: string, value: AnyFunction): AnyFunction {
  const origin = originOf(key);
  const isBrowsers = origin === 'window' && !isEventHandler(key);
  if (key === 'eval' || key === 'Proxy' || (origin === 'object' && value === ({} as Bag)[key])) return value;
  if (!isBrowsers && hasOwn(value, 'prototype')) return value;

  const keeps = (self: unknown): boolean =>
    self !== ownWindow && (!isBrowsers || (!!self && (key === 'dispatchEvent' ? isEventTarget(self) : isWindow(self))));
  const call = (target: AnyFunction, self: unknown, args: unknown[]): unknown =>
    apply(target, keeps(self) ? self : page, args);
  return new SafeProxy(value, bare({ apply: call }));
}

/** One that the page cannot mute. A script's own changes reach the page's too, as it may be out to hear the page. */
export function createConsole(): object {
  const shared = (): Bag => page.console as Bag;
  return new SafeProxy(
    { ...atStart.console } as Bag,
    bare<ProxyHandler<Bag>>({
      get: (own, key) => (hasOwn(own, key) ? own[key] : shared()[key]),
      set(own, key, value): boolean {
        if (hasOwn(own, key)) own[key] = value;
        set(shared(), key, value);
        return true;
      },
    }),
  );
}
