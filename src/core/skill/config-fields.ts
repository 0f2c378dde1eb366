import { at, fileError, type Place } from '../errors.ts';
import { fitToField } from './config-values.ts';
import { type FrontMatter, isMap } from './front-matter.ts';
import type { Config, ConfigField } from './model.ts';
import { toSwitch } from './scalars.ts';

const spellings: Record<ConfigField['type'], string[]> = {
  text: ['text', 'string', 'textarea', 'password'],
  number: ['number', 'integer', 'int', 'float'],
  select: ['select', 'enum'],
  switch: ['switch', 'boolean', 'bool', 'checkbox'],
};

export function readConfigFields({ data, placeOf }: FrontMatter, warnings: string[]): Config {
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
    if (isMap(entry)) fields.push([key, readField(key, withLowerCaseKeys(entry), place, warnings)]);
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
  const typeName = String(entry.type ?? 'text')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[.,;]$/, '');
  const type = (Object.keys(spellings) as ConfigField['type'][]).find((name) => spellings[name].includes(typeName));
  if (!type) warnings.push(at(placeOf('type'), `"${key}" has the unknown type "${typeName}" and is treated as text.`));

  const field: ConfigField = { title: typeof entry.title === 'string' ? entry.title : '', type: type ?? 'text' };
  if (toSwitch(entry.secret) ?? typeName === 'password') field.secret = true;
  if (toSwitch(entry.required)) field.required = true;

  const values = typeof entry.values === 'string' ? entry.values.split(',').map((value) => value.trim()) : entry.values;
  if (Array.isArray(values) && !values.some(isMap)) field.values = values.map(String);
  else if (values != null)
    throw fileError(placeOf('values'), `The values of "${key}" must be a plain list, such as [a, b].`);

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

function withLowerCaseKeys(entry: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(entry).map(([key, value]) => [key.toLowerCase(), value]));
}
