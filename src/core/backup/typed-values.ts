import type { ValueEntries } from '../userscript/model.ts';
import * as z from '../zod.ts';
import { readJson } from './read-json.ts';

/** Tampermonkey, ScriptCat and Violentmonkey store a value as a letter for its type, then text: `sHello`, `n42`, `btrue`, `o{"a":1}`. */
export function readTypedValues(data: Record<string, unknown>): ValueEntries {
  return Object.entries(data).flatMap(([key, stored]): ValueEntries => {
    const value = typeof stored === 'string' ? readTypedValue(stored) : stored;
    return value === undefined ? [] : [[key, JSON.stringify(value)]];
  });
}

function readTypedValue(stored: string): unknown {
  const text = stored.slice(1);
  switch (stored[0]) {
    case 's':
      return text;
    case 'n':
      return Number(text);
    case 'b':
      return text === 'true';
    case 'u':
      return undefined;
    case 'o':
      return text === 'undefined' ? undefined : readJson('A stored value', text, z.unknown());
    default:
      return stored;
  }
}

export function writeTypedValue(json: string): string {
  const value: unknown = JSON.parse(json);
  return typeof value === 'object' ? `o${json}` : `${(typeof value)[0]}${value}`;
}
