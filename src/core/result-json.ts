/**
 * A script's result as JSON, for people and programs that take nothing else. `describe` stands in for
 * binary data. What JSON lacks becomes its nearest kin, and never `{}`.
 */
export async function toJsonText(
  result: unknown,
  describe: (blob: Blob) => string | Promise<string>,
  indent?: number,
): Promise<string> {
  const ancestors = new Set<unknown>();
  const binaries: Promise<unknown>[] = [];

  function convert(value: unknown): unknown {
    if (typeof value === 'bigint' || value instanceof RegExp || (typeof value === 'number' && !Number.isFinite(value)))
      return String(value);
    if (typeof value !== 'object' || value === null || value instanceof Date) return value;
    const blob = asBlob(value);
    if (blob) {
      const slot = { text: '', toJSON: (): string => slot.text };
      binaries.push(Promise.resolve(describe(blob)).then((text) => Object.assign(slot, { text })));
      return slot;
    }
    if (ancestors.has(value)) return '[circular]';
    ancestors.add(value);
    const converted =
      Array.isArray(value) || value instanceof Set || value instanceof Map || ArrayBuffer.isView(value)
        ? Array.from(value as Iterable<unknown>, convert)
        : Object.fromEntries(entriesOf(value).map(([key, item]) => [key, convert(item)]));
    ancestors.delete(value);
    return converted;
  }

  const converted = convert(result ?? null);
  await Promise.all(binaries);
  return JSON.stringify(converted, undefined, indent);
}

export function asBlob(value: unknown): Blob | undefined {
  if (value instanceof Blob) return value;
  const isBytes = value instanceof ArrayBuffer || value instanceof Uint8Array || value instanceof DataView;
  return isBytes ? new Blob([value as ArrayBuffer]) : undefined;
}

function entriesOf(value: object): [string, unknown][] {
  return Object.entries(value instanceof Error ? { name: value.name, message: value.message } : value);
}
