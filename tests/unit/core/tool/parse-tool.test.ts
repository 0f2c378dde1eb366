import { expect, test } from 'vitest';
import { checkPackage, parsePackage } from '../../../../src/core/skill/parse-package.ts';
import { under } from '../../../fixtures/folders.ts';
import { skillMd, skillScript } from '../../../fixtures/sources.ts';
import { toolFiles } from '../../../fixtures/tools.ts';

const raw = (files) => Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) }));
const parse = (files) => parsePackage({ files: raw(files) }).manifest;
const parameters = [
  { name: 'unit', type: 'string', required: true, description: 'Unit', enumValues: ['km', 'mi'], hint: 'km' },
];
const clean = toolFiles('distance', 'const a: number = 1;', {
  parameters,
  requireApproval: true,
  icon: 'map',
  color: 'systemTeal',
});
const withJson = (change) => ({ ...clean, 'assistant_tool.json': change(clean['assistant_tool.json']) });

test('a project is a skill with one tool, named by its id', () => {
  expect(
    parse({ ...clean, 'script.json': '{"name": "Other", "version": "1.2.0"}', 'index.tsx': 'not even code <' }),
  ).toMatchObject({
    name: 'distance',
    description: 'A tool for a test.',
    version: '1.2.0',
    scripts: [
      {
        name: 'distance',
        grants: [],
        params: [{ name: 'unit', type: 'string', required: true, values: ['km', 'mi'], hint: 'km' }],
        tool: {
          displayName: 'The distance',
          icon: 'map',
          color: 'systemTeal',
          requireApproval: true,
          autoApprove: false,
          scriptEditorOnly: false,
        },
      },
    ],
  });
});

test.each([
  ['a BOM and CRLF', (json) => `\uFEFF${json.replaceAll('\n', '\r\n')}`],
  ['a comment and a trailing comma', (json) => json.replace('{', '{ // mine').replace(/\n\}$/, ',\n}')],
  ['flags in quotes', (json) => json.replaceAll('true', '"true"')],
  ['a type in capitals', (json) => json.replace('"string"', '"String"')],
])('a manifest with %s gives the same', (_, change) => expect(parse(withJson(change))).toEqual(parse(clean)));

test.each([
  [(json) => json.replace('"distance"', '“distance”'), ':2: This is not valid JSON near "“distance”,"'],
  [(json) => json.replace('"id"', '"name"'), ':1: The tool needs an "id"'],
  [
    (json) => json.replace('requireApproval', 'requires_approval'),
    '"requires_approval" must be spelt "requireApproval"',
  ],
  [
    (json) => json.replace('"requireApproval": true', '"requireApproval": "maybe"'),
    '"requireApproval" must be true or false',
  ],
  [(json) => json.replace('"icon"', '"requireApproval": false, "icon"'), '"requireApproval" is given twice'],
  [() => '{"id": "a", "parameters": {"type": "object"}}', '"parameters" must be a list'],
])('a manifest is refused with its cause: %#', (change, message) =>
  expect(() => parse(withJson(change))).toThrow(message),
);

test('a skill holds tools beside its scripts, and they share modules', () => {
  const code =
    'import type { T } from "./absent";\nimport { x } from "../../lib/x.js";\nimport data from "./data.json";\n// require("./no")\nx(data, Storage);';
  const { scripts } = parse({
    'SKILL.md': skillMd('mixed'),
    'lib/x.ts': 'export const x = <T>(value: T) => value;',
    'scripts/main.js': skillScript('main', '').code,
    ...under('tools/a', { ...toolFiles('a', code), 'data.json': '{}' }),
  });
  expect(scripts.map(({ name }) => name)).toEqual(['main', 'a']);
  expect(scripts[1].tool.modules.map(({ path }) => path)).toEqual([
    'tools/a/assistant_tool.tsx',
    'lib/x.ts',
    'tools/a/data.json',
  ]);
  expect(scripts[1].grants).toContain('GM_setValue');
});

test.each([
  [
    { 'assistant_tool.tsx': '\nconst a: = 1' },
    { file: 'assistant_tool.tsx', line: 2, message: expect.stringContaining('Syntax error') },
  ],
  [
    { 'assistant_tool.tsx': '\nimport "./gone"' },
    { file: 'assistant_tool.tsx', line: 2, message: expect.stringContaining('not among the files') },
  ],
  [
    { 'assistant_tool.tsx': 'import "./b"', 'b.ts': '\n\nimport "lodash"' },
    { file: 'b.ts', line: 3, message: expect.stringContaining('"lodash"') },
  ],
  [
    { 'assistant_tool.tsx': 'import "../outside"' },
    { line: 1, message: expect.stringContaining('cannot be imported') },
  ],
])('a fault in the code has its file and line: %j', (files, problem) => {
  expect(checkPackage(raw({ ...clean, ...files }))).toMatchObject([problem]);
});

test('what would fail at each call is refused at install, with its place', () => {
  const importing = (code) => ({ ...toolFiles('a', 'import { U } from "./lib"; U;'), 'lib.ts': code });
  expect(() => parse(toolFiles('a', '\nnamespace U { export const a = 1 }\nU.a;'))).toThrow(/tsx:2: The namespace U/);
  expect(() => parse(importing('export namespace U {\n  export const a = 1;\n}'))).toThrow(/lib.ts:1: The namespace U/);
  expect(() => parse(importing('\nexport const U = await 1;'))).toThrow(/lib.ts:2: .*cannot use await/);
});

test('a namespace of types and an import of declarations do no harm', () => {
  const code = 'namespace T { export type A = 1 }\nconst a: T.A = 1;\nexport { B } from "./types";';
  expect(checkPackage(raw({ ...toolFiles('a', code), 'types.d.ts': 'export type B = 2;' }))).toEqual([]);
});
