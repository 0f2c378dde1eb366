import {
  apply,
  bare,
  defineProperty,
  each,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  hasOwn,
  ownKeys,
  pageWindow,
  push,
  put,
  SafeProxy,
  table,
} from './natives.ts';
import type { Script } from './script.ts';
import { createWindowEvents } from './window-events.ts';

type Bag = Record<PropertyKey, unknown>;
type AnyFunction = (...args: unknown[]) => unknown;

const page = pageWindow as unknown as Bag;
/** Assigning to these does something, which a private copy would not. */
const sharedKeys: Bag = bare({ location: true, name: true, opener: true, status: true });
const { unscopables } = Symbol;

/** Pages replace these with plain functions, which look like constructors and pass their `this` on to the browser's. */
const wrappedByPages = table<true>();
each(
  [
    'setTimeout',
    'setInterval',
    'clearTimeout',
    'clearInterval',
    'queueMicrotask',
    'requestAnimationFrame',
    'cancelAnimationFrame',
    'requestIdleCallback',
    'fetch',
    'open',
    'alert',
    'confirm',
    'postMessage',
    'dispatchEvent',
    'getComputedStyle',
    'matchMedia',
    'scrollTo',
    'atob',
    'btoa',
  ],
  (name) => put(wrappedByPages, name, true),
);

/** A `window` that reads through to the page's and keeps its own writes. It is also the script's global scope. */
export function createPrivateWindow(script: Script): { ownWindow: object; start(run: () => void): void } {
  const own = table<unknown>() as Bag;
  const bound = table<{ native: AnyFunction; wrapper: AnyFunction }>();
  const handlers = table<unknown>();

  /** The browser's functions refuse any `this` but the real window. `eval` must stay itself, to see local names. */
  function bind(key: string, native: AnyFunction): AnyFunction {
    const isConstructor = key === 'Proxy' || (hasOwn(native, 'prototype') && !(key in wrappedByPages));
    if (key === 'eval' || isConstructor || native === ({} as Bag)[key]) return native;
    if (bound[key]?.native !== native) {
      const call = (target: AnyFunction, self: unknown, args: unknown[]): unknown =>
        apply(target, self === stand ? page : self, args);
      bound[key] = { native, wrapper: new SafeProxy(native, bare({ apply: call })) };
    }
    return bound[key]?.wrapper as AnyFunction;
  }

  /** The script's `onload` works beside the page's, instead of replacing it. */
  function setHandler(key: string, handler: unknown): void {
    if (!(key in handlers)) {
      let type = '';
      for (let index = 2; index < key.length; index++) type += key[index];
      events.add(type, (event: Event) => {
        const current = handlers[key];
        const result = typeof current === 'function' ? apply(current, stand, [event]) : undefined;
        if (type === 'beforeunload' ? result !== undefined && result !== null : result === false)
          event.preventDefault();
      });
    }
    handlers[key] = handler;
  }

  const isHandler = (key: string): boolean =>
    key[0] === 'o' &&
    key[1] === 'n' &&
    (key === 'onurlchange' ? events.hasUrlChange : hasOwn(getOwnPropertyDescriptor(page, key) ?? own, 'set'));

  const stand: object = new SafeProxy(
    own,
    bare<ProxyHandler<Bag>>({
      has: (_, key) => key in own || key in handlers || key in page,
      get(_, key): unknown {
        if (key in own) return own[key];
        if (typeof key === 'symbol') return key === unscopables ? undefined : page[key];
        if (key in handlers) return handlers[key];
        const value = page[key];
        if (value === page) return stand;
        return typeof value === 'function' ? bind(key, value as AnyFunction) : value;
      },
      set(_, key, value): boolean {
        if (key in sharedKeys) page[key] = value;
        else if (typeof key === 'string' && isHandler(key)) setHandler(key, value);
        else own[key] = value;
        return true;
      },
      defineProperty: (_, key, descriptor) => defineProperty(own, key, bare(descriptor)),
      getOwnPropertyDescriptor(_, key): PropertyDescriptor | undefined {
        const descriptor = getOwnPropertyDescriptor(own, key);
        if (descriptor) return bare(descriptor);
        const shared = getOwnPropertyDescriptor(page, key);
        return (
          shared &&
          bare({ value: (stand as Bag)[key], writable: true, enumerable: shared.enumerable, configurable: true })
        );
      },
      ownKeys(): (string | symbol)[] {
        const all = ownKeys(own);
        each(ownKeys(page), (key) => key in own || push(all, key));
        return all;
      },
      getPrototypeOf: () => getPrototypeOf(page),
    }),
  );

  const events = createWindowEvents(script, stand);
  put(own, 'addEventListener', events.add);
  put(own, 'removeEventListener', events.remove);
  if (events.hasUrlChange) setHandler('onurlchange', null);
  return { ownWindow: stand, start: events.start };
}
