import {
  findNodeAtLocation,
  type JSONPath,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { at, fileError, type Place } from '../errors.ts';
import { excerpt, splitLines } from '../lines.ts';
import { isMap } from '../skill/front-matter.ts';
import type { Param, Tool } from '../skill/model.ts';
import { normalizeName, toBoolean } from '../skill/scalars.ts';

export type ToolManifest = Omit<Tool, 'modules'> & { id: string; description: string; params: Param[] };

const paramTypes: Param['type'][] = ['string', 'number', 'integer', 'boolean', 'array', 'object'];
const flags = ['requireApproval', 'autoApprove', 'scriptEditorOnly'] as const;

/** Reads `assistant_tool.json`, in which comments and trailing commas are forgiven. */
export function parseToolManifest(file: string, text: string, warnings: string[]): ToolManifest {
  const { data, placeOf } = readJson(file, text);
  const textOf = (holder: Record<string, unknown>, ...path: JSONPath): string => {
    const value = holder[String(path.at(-1))] ?? '';
    if (typeof value === 'string') return value.trim();
    throw fileError(placeOf(...path), `"${path.at(-1)}" must be text in double quotes.`);
  };
  const flagOf = (holder: Record<string, unknown>, ...path: JSONPath): boolean => {
    const isOn = toBoolean(holder[String(path.at(-1))] ?? false);
    if (isOn === undefined) throw fileError(placeOf(...path), `"${path.at(-1)}" must be true or false.`);
    return isOn;
  };

  const id = normalizeName(textOf(data, 'id'));
  if (id === '' || /[/\p{Cc}]/u.test(id))
    throw fileError(placeOf('id'), 'The tool needs an "id" without "/", such as "my_tool".');
  // Taking a misspelt key for "no" would run the tool unasked.
  for (const key of Object.keys(data)) {
    const meant = flags.find(
      (flag) => flag !== key && flag.toLowerCase() === key.toLowerCase().replace(/[\s_-]|(?<=require)s/g, ''),
    );
    if (meant) throw fileError(placeOf(key), `"${key}" must be spelt "${meant}".`);
  }
  if (data.supportsUIRender === true) {
    warnings.push(
      at(placeOf('supportsUIRender'), 'Skillmonkey draws no views, so AssistantTool.registerUIView will fail.'),
    );
  }

  const listed = data.parameters ?? [];
  if (!Array.isArray(listed)) {
    throw fileError(
      placeOf('parameters'),
      '"parameters" must be a list, such as [{"name": "city", "type": "string"}].',
    );
  }
  const names = new Set<string>();
  const params = listed.map((entry: unknown, index): Param => {
    const path = ['parameters', index];
    const name = isMap(entry) ? textOf(entry, ...path, 'name') : '';
    if (!isMap(entry) || name === '') throw fileError(placeOf(...path), 'Each parameter needs a "name".');
    if (names.has(name)) throw fileError(placeOf(...path), `The parameter "${name}" is declared twice. Keep one.`);
    names.add(name);
    const values = entry.enumValues ?? [];
    if (!Array.isArray(values) || values.some((value) => typeof value === 'object')) {
      throw fileError(placeOf(...path, 'enumValues'), `"enumValues" of "${name}" must be a list of plain values.`);
    }
    return {
      name,
      type: paramTypes.find((type) => type === String(entry.type).trim().toLowerCase()) ?? 'any',
      required: flagOf(entry, ...path, 'required'),
      description: textOf(entry, ...path, 'description'),
      ...(values.length > 0 && { values: values.map(String) }),
      ...(entry.hint != null && { hint: typeof entry.hint === 'string' ? entry.hint : JSON.stringify(entry.hint) }),
    };
  });

  return {
    id,
    params,
    description: textOf(data, 'description'),
    displayName: textOf(data, 'displayName') || id,
    icon: textOf(data, 'icon'),
    color: typeof data.color === 'string' ? data.color : '',
    requireApproval: flagOf(data, 'requireApproval'),
    autoApprove: flagOf(data, 'autoApprove'),
    scriptEditorOnly: flagOf(data, 'scriptEditorOnly'),
  };
}

/** The `version` of a project's `script.json`, which the tool does not need, and which so may be broken. */
export function readProjectVersion(text: string): string | undefined {
  const data: unknown = parse(text);
  return isMap(data) && typeof data.version === 'string' ? data.version : undefined;
}

function readJson(file: string, text: string): { data: Record<string, unknown>; placeOf(...path: JSONPath): Place } {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true };
  const tree = parseTree(text, errors, options);
  const placeAt = (offset = 0): Place => ({ file, line: splitLines(text.slice(0, offset)).length });
  const [error] = errors;
  if (error) {
    const near = excerpt(splitLines(text.slice(error.offset))[0] ?? '', 30);
    const hint = /^['“”‘’]/.test(near) ? ' JSON takes only plain double quotes.' : '';
    throw fileError(
      placeAt(error.offset),
      `This is not valid JSON near "${near}": ${printParseErrorCode(error.error)}.${hint}`,
    );
  }
  const data: unknown = parse(text, [], options);
  if (!tree || !isMap(data)) throw fileError(placeAt(), 'The file must be one JSON object, such as {"id": "my_tool"}.');

  const seen = new Map<unknown, string>();
  for (const { children: [key, value] = [] } of tree.children ?? []) {
    const written = text.slice(value?.offset, (value?.offset ?? 0) + (value?.length ?? 0));
    if ((seen.get(key?.value) ?? written) !== written) {
      throw fileError(placeAt(key?.offset), `"${key?.value}" is given twice with different values. Keep one.`);
    }
    seen.set(key?.value, written);
  }
  return { data, placeOf: (...path) => placeAt(findNodeAtLocation(tree, path)?.offset) };
}
