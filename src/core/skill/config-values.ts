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
