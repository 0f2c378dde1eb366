import type { Config, ConfigField, ConfigValue, ConfigValues } from './model.ts';
import { toNumber, toSwitch } from './scalars.ts';

/** The value as the field's type, or undefined if it is empty or does not fit. */
export function fitToField(field: ConfigField, value: unknown): ConfigValue | undefined {
  if (value === undefined || value === '' || typeof value === 'object') return undefined;
  if (field.type === 'number') return toNumber(value);
  if (field.type === 'switch') return toSwitch(value);
  const text = String(value);
  return field.type === 'select' && field.values && !field.values.includes(text) ? undefined : text;
}

/** What scripts see as `CAT_CONFIG`, and the required keys that have no value. */
export function resolveConfig(config: Config, stored: ConfigValues): { values: ConfigValues; missing: string[] } {
  const storedByKey = new Map(Object.entries(stored));
  const entries: [string, ConfigValue][] = [];
  const missing: string[] = [];
  for (const [key, field] of Object.entries(config)) {
    const value = fitToField(field, storedByKey.get(key)) ?? field.default;
    if (value !== undefined) entries.push([key, value]);
    if (field.required && (value ?? '') === '') missing.push(key);
  }
  return { values: Object.fromEntries(entries), missing };
}

/** A line that was cut, or a parser's message, quotes only the start of a secret. */
const tellingLength = 8;

/** Masks each secret as it is, and as it looks in JSON and in addresses. */
export function maskSecrets(text: string, secrets: ConfigValues): string {
  const forms = Object.values(secrets)
    .filter((secret) => typeof secret !== 'boolean' && secret !== '')
    .map((secret) => String(secret).toWellFormed())
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret),
      new URLSearchParams({ '': secret }).toString().slice(1),
    ]);
  if (forms.length === 0) return text;

  let masked = '';
  for (let at = 0; at < text.length; ) {
    const length = Math.max(...forms.map((form) => quotedLength(text, at, form)));
    masked += length > 0 ? '••••' : text[at];
    at += length || 1;
  }
  return masked;
}

function quotedLength(text: string, at: number, secret: string): number {
  let length = 0;
  while (length < secret.length && text[at + length] === secret[length]) length++;
  return length >= Math.min(secret.length, tellingLength) ? length : 0;
}
