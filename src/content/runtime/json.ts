import {
  each,
  getPrototypeOf,
  hasOwn,
  isArray,
  keys,
  OwnError,
  parseForeign,
  setPrototypeOf,
  stringify,
} from './natives.ts';
import { isRealmForeign } from './realm.ts';

const objectPrototype = getPrototypeOf({}) as object;
const arrayPrototype = getPrototypeOf([]) as object;
const maxDepth = 500;

/** `JSON.stringify` would show every object to a `toJSON` that the page put on a prototype, and refuses a BigInt. */
export function toJson(value: unknown): string | undefined {
  const isUntouched =
    !hasOwn(objectPrototype, 'toJSON') &&
    !hasOwn(arrayPrototype, 'toJSON') &&
    getPrototypeOf(arrayPrototype) === objectPrototype;
  try {
    if (isUntouched && typeof value === 'object') return stringify(value);
  } catch {
    // The slow way takes it, or says why not.
  }
  return write(value, 0);
}

function write(value: unknown, depth: number): string | undefined {
  if (typeof value === 'function' || typeof value === 'bigint')
    return typeof value === 'bigint' ? `${value}` : undefined;
  if (typeof value !== 'object' || value === null) return stringify(value);
  if (depth > maxDepth) throw new OwnError('A value that contains itself cannot be stored.');

  const record = value as Record<string, unknown>;
  let text = '';
  if (isArray(value)) {
    each(value, (item) => {
      text += `${text && ','}${write(item, depth + 1) ?? 'null'}`;
    });
    return `[${text}]`;
  }
  if (getPrototypeOf(value) !== objectPrototype && typeof record.toJSON === 'function')
    return write(record.toJSON(), depth + 1);
  each(keys(value), (key) => {
    const json = write(record[key], depth + 1);
    if (json !== undefined) text += `${text && ','}${stringify(key)}:${json}`;
  });
  return `{${text}}`;
}

export function fromJson(text: string): unknown {
  return adopt(parseForeign(text));
}

/** Makes what a foreign built-in returned pass `instanceof Array` and `instanceof Object` here. */
export function adopt<T>(value: T): T {
  if (isRealmForeign && typeof value === 'object' && value !== null) {
    setPrototypeOf(value, isArray(value) ? arrayPrototype : objectPrototype);
    each(keys(value), (key) => adopt((value as Record<string, unknown>)[key]));
  }
  return value;
}
