import {
  apply,
  bare,
  defineProperty,
  each,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  ownKeys,
  push,
  put,
  SafeProxy,
  table,
} from './natives.ts';
import {
  type AnyFunction,
  type Bag,
  callableFrom,
  createConsole,
  isEventHandler,
  isReadOnly,
  isStray,
  page,
} from './page-globals.ts';
import type { Script } from './script.ts';
import { createWindowEvents } from './window-events.ts';

/** Assigning to these does something, which a private copy would not. */
const sharedKeys: Bag = bare({ location: true, name: true, opener: true, status: true });
const { unscopables } = Symbol;

/** A `window` that reads through to the page's and keeps its own writes. It is also the script's global scope. */
export function createPrivateWindow(script: Script): { ownWindow: object; start(run: () => void): void } {
  const own = table<unknown>() as Bag;
  const bound = table<{ value: AnyFunction; callable: AnyFunction }>();
  const handlers = table<unknown>();

  function bind(key: string, value: AnyFunction): AnyFunction {
    if (bound[key]?.value !== value) bound[key] = { value, callable: callableFrom(stand, key, value) };
    return bound[key]?.callable as AnyFunction;
  }

  function ownConsole(): unknown {
    own.console = createConsole();
    return own.console;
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

  const isHandler = (key: string): boolean => (key === 'onurlchange' ? events.hasUrlChange : isEventHandler(key));

  const stand: object = new SafeProxy(
    own,
    bare<ProxyHandler<Bag>>({
      has: (_, key) => key in own || key in handlers || (key in page && (typeof key === 'symbol' || !isStray(key))),
      get(_, key): unknown {
        if (key in own) return own[key];
        if (typeof key === 'symbol') return key === unscopables ? undefined : page[key];
        if (key in handlers) return handlers[key];
        if (key === 'console') return ownConsole();
        const value = isStray(key) ? undefined : page[key];
        if (value === page) return stand;
        return typeof value === 'function' ? bind(key, value as AnyFunction) : value;
      },
      set(_, key, value): boolean {
        if (key in sharedKeys) page[key] = value;
        else if (typeof key === 'symbol') own[key] = value;
        else if (isHandler(key)) setHandler(key, value);
        else if (key in own || !isReadOnly(key)) own[key] = value;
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
