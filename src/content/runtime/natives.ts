/**
 * The runtime shares a world with the page, which can patch every built-in and put getters and setters on
 * every prototype. So code in runtime/ and gm/ keeps to these rules:
 *
 * - It calls only built-ins that were captured here, before the page's first script.
 * - It uses no iterators (`for…of`, array spread or destructuring), and no promises between its own parts.
 * - It keeps tables in objects without a prototype, and reads only properties that it knows to be there.
 *
 * This file and the facades that SkillScripts share must also load in a Worker.
 */

type Realm = Window & typeof globalThis;
type Uncurried = <Result>(self: unknown, ...args: unknown[]) => Result;

export const pageWindow: Realm = window;

/** The frame from clean-realm.ts, if there is one. No script can get between us and an indexed frame. */
function findRealm(): Realm {
  try {
    const frame = window[0] as Realm | undefined;
    return frame?.Reflect ? frame : window;
  } catch {
    // In a sandboxed document the frame has another origin. Nobody can have tampered with such a window.
    return window;
  }
}

export const realm = findRealm();

export const {
  apply,
  defineProperty,
  deleteProperty,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  setPrototypeOf,
  ownKeys,
  set,
} = realm.Reflect;
export const { keys, hasOwn } = realm.Object;
export const { isArray } = realm.Array;
export const { now } = realm.Date;
export const { parse: parseForeign, stringify } = realm.JSON;
export const {
  CustomEvent: SafeCustomEvent,
  MouseEvent: SafeMouseEvent,
  Proxy: SafeProxy,
  WeakMap: SafeWeakMap,
  String: toText,
} = realm;
export const isRealmForeign = realm !== window;

export const method = (holder: object, name: string, part: 'value' | 'get' = 'value'): Uncurried => {
  const native = (getOwnPropertyDescriptor(holder, name) as Record<string, () => never>)[part] as () => never;
  return (self, ...args) => apply(native, self, args);
};

export const addListener = method(realm.EventTarget.prototype, 'addEventListener');
export const removeListener = method(realm.EventTarget.prototype, 'removeEventListener');
export const dispatch = method(realm.EventTarget.prototype, 'dispatchEvent');
export const detailOf = method(realm.CustomEvent.prototype, 'detail', 'get');
export const forEachField = method(realm.FormData.prototype, 'forEach');
export const forEachHeader = method(realm.Headers.prototype, 'forEach');
export const paramsToText = method(realm.URLSearchParams.prototype, 'toString');
export const weakGet = method(realm.WeakMap.prototype, 'get');
export const weakSet = method(realm.WeakMap.prototype, 'set');
export const execute = method(realm.RegExp.prototype, 'exec');
const objectToText = method(realm.Object.prototype, 'toString');

export const isA = (value: unknown, type: string): boolean => objectToText(value) === `[object ${type}]`;

/** These must belong to the script's own realm. They see nothing that is not the script's already. */
export const {
  Promise: OwnPromise,
  Error: OwnError,
  reportError,
  setTimeout: startTimer,
  queueMicrotask: afterCurrentCode,
} = window;
export const ownThen = OwnPromise.prototype.then;
export const { log: writeLog } = window.console;

export type Table<Value> = Record<string | number, Value | undefined>;

export const table = <Value>(): Table<Value> => ({ __proto__: null }) as unknown as Table<Value>;

/** The same object, no longer looking into `Object.prototype` for what it lacks. */
export function bare<T extends object>(value: T): T {
  setPrototypeOf(value, null);
  return value;
}

/** Assigns without running a setter of the page's. */
export function put(target: object, key: PropertyKey, value: unknown): void {
  defineProperty(target, key, bare({ value, writable: true, enumerable: true, configurable: true }));
}

export function push<T>(list: T[], item: T): void {
  put(list, list.length, item);
}

export function each<T>(list: readonly T[], visit: (item: T) => void): void {
  for (let index = 0; index < list.length; index++) visit(list[index] as T);
}

/** A script's options, of which only its own properties are read. */
export function ownCopy<T extends object>(value: T | null | undefined): Partial<T> {
  return bare({ ...value }) as Partial<T>;
}

/** Calls a script's callback, if it gave one. A throw is reported, and stops nothing of ours. */
export function invoke(callback: unknown, ...args: unknown[]): void {
  invokeOn(undefined, callback, args);
}

export function invokeOn(self: unknown, callback: unknown, args: unknown[]): void {
  try {
    if (typeof callback === 'function') apply(callback, self, args);
  } catch (error) {
    apply(reportError, window, [error]);
  }
}
