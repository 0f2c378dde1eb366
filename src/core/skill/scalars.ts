/** A finite number, or the decimal text of one. */
export function toNumber(value: unknown): number | undefined {
  const isDecimal = typeof value === 'string' && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(value.trim());
  const number = isDecimal ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

export function toBoolean(value: unknown): boolean | undefined {
  if (typeof value !== 'string') return typeof value === 'boolean' ? value : undefined;
  const word = value.trim().toLowerCase();
  if (word === 'true') return true;
  return word === 'false' ? false : undefined;
}

/** People write a switch in YAML in more ways than programs send a boolean. */
export function toSwitch(value: unknown): boolean | undefined {
  if (typeof value === 'string' && /^(yes|on|1)$/i.test(value)) return true;
  return typeof value === 'string' && /^(no|off|0)$/i.test(value) ? false : toBoolean(value);
}

/** Names that look the same are the same, whichever system composed their accents. */
export function normalizeName(name: string): string {
  return name.trim().normalize();
}

/** The items of `a, "b,c"` or `a|b`, in plain or typographic quotes, with plain or full-width commas. */
export function splitList(text: string): string[] {
  const item = /\s*(?:"([^"]*)"|'([^']*)'|“([^”]*)”|‘([^’]*)’|([^,，\s][^,，]*))\s*(?:[,，]|$)/gy;
  const listed = /[,，]/.test(text) ? text : text.replaceAll('|', ',');
  return Array.from(
    listed.matchAll(item),
    ([, ...forms]) => forms.at(-1)?.trim() ?? forms.find((form) => form !== undefined) ?? '',
  );
}
