import {
  each,
  getPrototypeOf,
  isArray,
  isRealmForeign,
  keys,
  OwnError,
  parseForeign,
  setPrototypeOf,
  stringifyPrimitive,
} from './natives.ts';

const objectPrototype = getPrototypeOf({});
const arrayPrototype = getPrototypeOf([]);
const maxDepth = 500;

/** `JSON.stringify` would show every object to a `toJSON` that the page put on `Object.prototype`. */
export function toJson(value: unknown, depth = 0): string | undefined {
  if (typeof value === 'function' || typeof value === 'bigint')
    return typeof value === 'bigint' ? `${value}` : undefined;
  if (typeof value !== 'object' || value === null) return stringifyPrimitive(value);
  if (depth > maxDepth) throw new OwnError('A value that contains itself cannot be stored.');

  const record = value as Record<string, unknown>;
  let text = '';
  if (isArray(value)) {
    each(value, (item) => {
      text += `${text && ','}${toJson(item, depth + 1) ?? 'null'}`;
    });
    return `[${text}]`;
  }
  if (getPrototypeOf(value) !== objectPrototype && typeof record.toJSON === 'function')
    return toJson(record.toJSON(), depth + 1);
  each(keys(value), (key) => {
    const json = toJson(record[key], depth + 1);
    if (json !== undefined) text += `${text && ','}${stringifyPrimitive(key)}:${json}`;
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
