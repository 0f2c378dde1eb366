import { at, fileError, type Place } from '../errors.ts';
import { fitToField } from './config-values.ts';
import { type FrontMatter, isMap } from './front-matter.ts';
import type { Config, ConfigField } from './model.ts';
import { splitList, toSwitch } from './scalars.ts';

const spellings: Record<ConfigField['type'], string[]> = {
  text: ['text', 'string', 'textarea', 'password'],
  number: ['number', 'integer', 'int', 'float'],
  select: ['select', 'enum'],
  switch: ['switch', 'boolean', 'bool', 'checkbox'],
};

const fieldProperties = ['title', 'type', 'secret', 'required', 'default', 'values', 'description'];

export function readConfigFields({ data, placeOf }: FrontMatter, warnings: string[]): Config {
  if (data.config === null && ['title', 'type', 'default'].some((property) => property in data)) {
    throw fileError(
      placeOf('config'),
      '"config" is empty, as the lines below it are not indented. Indent each key, and its field further.',
    );
  }
  const config = data.config ?? {};
  if (Array.isArray(config) && config.length === 0) return {};
  if (!isMap(config)) {
    throw fileError(
      placeOf('config'),
      '"config" must map each key to a field, such as "city:" with "title: City" indented below it.',
    );
  }

  const fields: [string, ConfigField][] = [];
  for (const [key, entry] of Object.entries(config)) {
    const place = (...path: string[]): Place => placeOf('config', key, ...path);
    if (isMap(entry)) fields.push([key, readField(key, withTidyKeys(entry), place, warnings)]);
    else
      warnings.push(
        at({ file: placeOf().file }, `The config entry "${key}" is skipped: it has no "title" or "type" below it.`),
      );
  }
  return Object.fromEntries(fields);
}

function readField(
  key: string,
  entry: Record<string, unknown>,
  placeOf: (property: string) => Place,
  warnings: string[],
): ConfigField {
  const typeName = asWord(entry.type ?? 'text');
  const type = (Object.keys(spellings) as ConfigField['type'][]).find((name) => spellings[name].includes(typeName));
  if (!type) warnings.push(at(placeOf('type'), `"${key}" has the unknown type "${typeName}" and is treated as text.`));

  const field: ConfigField = { title: typeof entry.title === 'string' ? entry.title : '', type: type ?? 'text' };
  for (const flag of ['secret', 'required'] as const) {
    // Guessing "no" would make a secret public.
    const isOn = entry[flag] == null ? flag === 'secret' && typeName === 'password' : toSwitch(asWord(entry[flag]));
    if (isOn === undefined)
      throw fileError(
        placeOf(flag),
        `"${flag}" of "${key}" must be true or false, not ${JSON.stringify(entry[flag])}.`,
      );
    if (isOn) field[flag] = true;
  }
  for (const property of Object.keys(entry).filter((name) => !fieldProperties.includes(name))) {
    warnings.push(
      at(placeOf(property), `"${property}" of "${key}" is ignored. A field has ${fieldProperties.join(', ')}.`),
    );
  }
  if (entry.values != null) field.values = readValues(key, entry.values, placeOf('values'));

  if (entry.default === '' && field.type === 'text') field.default = '';
  else if (entry.default != null && entry.default !== '') {
    // A select's default may lie outside its list: published scripts read it all the same.
    field.default = fitToField({ ...field, values: undefined }, entry.default);
    if (field.default === undefined) {
      throw fileError(
        placeOf('default'),
        `The default of "${key}", ${JSON.stringify(entry.default)}, does not fit the type "${field.type}".`,
      );
    }
  }
  return field;
}

function readValues(key: string, values: unknown, place: Place): string[] {
  if (typeof values === 'string') return splitList(values);
  if (!Array.isArray(values) || values.some((value) => typeof value !== 'string')) {
    throw fileError(place, `The values of "${key}" must be a plain list with no empty item, such as [a, b].`);
  }
  // YAML knows neither typographic quotes nor the full-width comma.
  const texts = values as string[];
  return texts.flatMap((text) =>
    /^[“‘].*[”’]$/.test(text) || (texts.length === 1 && text.includes('，')) ? splitList(text) : text,
  );
}

/** Forgives letter case, full-width letters and the comma of someone who thinks in JSON. */
function asWord(value: unknown): string {
  return String(value)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[.,;]$/, '');
}

/** In braces, YAML takes `secret:true` for one key with no value. */
function withTidyKeys(entry: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(entry).map(([text, value]) => {
      const [, key = text, joined = value] = (value === null && /^(\w+):(.+)$/s.exec(text)) || [];
      return [key.toLowerCase(), joined];
    }),
  );
}
