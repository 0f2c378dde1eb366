import { HostError } from '../errors.ts';
import { excerpt } from '../lines.ts';
import { typeNameOf } from '../sendable.ts';
import type { Param, SkillScript } from './model.ts';
import { toBoolean, toNumber } from './scalars.ts';

/** Each gives undefined for a value that does not fit. */
const converters: Record<Param['type'], (value: unknown) => unknown> = {
  number: toNumber,
  integer: (value) => (Number.isInteger(toNumber(value)) ? toNumber(value) : undefined),
  any: (value) => value,
  boolean: toBoolean,
  string(value): string | undefined {
    if (typeof value !== 'object') return String(value);
    if (value instanceof Date) return value.toJSON() ?? undefined;
    return attempt(() => JSON.stringify(value, refuseLossyJson));
  },
  object(value): unknown {
    const parsed = fromJsonText(value);
    return typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed) ? parsed : undefined;
  },
  array(value): unknown {
    const parsed = fromJsonText(value);
    return Array.isArray(parsed) || ArrayBuffer.isView(parsed) ? parsed : undefined;
  },
};

/** Turns a caller's parameters into the script's `args`, by its `@param` lines. */
export function checkArguments(
  script: SkillScript,
  params: Record<string, unknown>,
): { args: Record<string, unknown>; dropped: string[] } {
  const given = new Map(Object.entries(params).filter(([, value]) => value !== undefined && value !== null));
  const args: [string, unknown][] = [];

  for (const param of script.params) {
    const refuse = (problem: string): HostError =>
      new HostError('validation', `The parameter "${param.name}" of "${script.name}" ${problem}.`);
    const raw = given.get(param.name);
    given.delete(param.name);
    if (raw === undefined) {
      if (param.required) throw refuse('is required');
      continue;
    }

    const value = converters[param.type](raw);
    if (value === undefined) throw refuse(`must be of type ${param.type}, not ${describe(raw)}`);
    const outsider = findOutsider(param, value);
    if (outsider) throw refuse(`must be one of ${param.values?.join(', ')}, not ${outsider}`);
    args.push([param.name, value]);
  }
  return { args: Object.fromEntries(args), dropped: [...given.keys()] };
}

/** An array's enum applies to each of its items. */
function findOutsider({ type, values }: Param, value: unknown): string | undefined {
  if (!values) return undefined;
  const allowed = new Set(
    type === 'number' || type === 'integer' ? values.map((text) => String(toNumber(text))) : values,
  );
  const items: unknown[] = Array.isArray(value) ? value : [value];
  const index = items.findIndex((item) => typeof item === 'object' || !allowed.has(String(item)));
  return index < 0 ? undefined : describe(items[index]);
}

function fromJsonText(value: unknown): unknown {
  return typeof value === 'string' ? attempt(() => JSON.parse(value)) : value;
}

/** JSON would turn a Blob or a Map into `{}` without a word. */
function refuseLossyJson(_key: string, value: unknown): unknown {
  const isPlain =
    typeof value !== 'object' ||
    value === null ||
    Array.isArray(value) ||
    Object.getPrototypeOf(value) === Object.prototype;
  if (!isPlain) throw new TypeError('Not JSON.');
  return value;
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(excerpt(value));
  if (typeof value !== 'object' || value === null) return String(value);
  return `this ${typeNameOf(value)}`;
}
