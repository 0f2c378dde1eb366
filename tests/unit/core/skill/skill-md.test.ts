import { describe, expect, test } from 'vitest';
import { parseSkillMd } from '../../../../src/core/skill/skill-md.ts';

const parse = (text, warnings = []) => parseSkillMd('SKILL.cat.md', text, warnings);
const withLines = (...lines) => ['---', 'name: demo', ...lines, '---', 'Body'].join('\n');

const clean = `---
name: demo
description: Tidies a list.
version: 1.10
config:
  city:
    title: City
    type: text
    required: true
---

# Steps

Follow them.
`;

test.each([
  ['a BOM', `\uFEFF${clean}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['CR', clean.replaceAll('\n', '\r')],
  ['a BOM and blank lines first', `\uFEFF\n \t\n${clean}`],
  ['blanks after the fences and values', clean.replace(/^(---|.*: .*)$/gm, '$1 \t')],
  ['longer fences', clean.replaceAll('---', '-----')],
  ['YAML’s own end marker', clean.replace('true\n---', 'true\n...')],
  ['every line indented', clean.replace(/^/gm, '    ')],
  ['every line indented by a tab', clean.replace(/^/gm, '\t')],
  ['only the front matter indented', clean.replace(/^(.*:.*)$/gm, '  $1')],
  ['no-break spaces', clean.replace(/^ +/gm, (indent) => '\u00A0'.repeat(indent.length)).replaceAll(': ', ':\u00A0')],
  ['no space after the colons', clean.replaceAll(': ', ':')],
  ['a space before the colons', clean.replaceAll(': ', ' : ')],
  ['tabs after the colons', clean.replaceAll(': ', ':\t')],
  ['full-width colons', clean.replaceAll(': ', '：').replace('city:', 'city：')],
  [
    'capitalised keys',
    clean.replace(
      /(name|description|version|config|title|type|required):/g,
      (key) => key[0].toUpperCase() + key.slice(1),
    ),
  ],
  ['blank lines between the keys', clean.replace(/^(.*:.*)$/gm, '$1\n\t')],
  ['comments', clean.replace(/^(.*:.*)$/gm, '$1 # note\n# more')],
  ['quoted values', clean.replace(/: (.*)/g, ': "$1"')],
  ['typographic quotes', clean.replace(/: (.*)/g, ': “$1”')],
  ['yes for true', clean.replace('true', 'Yes')],
  ['a key repeated exactly', clean.replace('name: demo', 'name: demo\nname: demo')],
  [
    'broken keys that we do not use',
    clean.replace('version', 'hint: [a] [b]\ntools: "open\nwhen: a: b\nicon: *star\nlist:\n\t- a\nversion'),
  ],
  ['broken metadata', clean.replace('version', 'metadata: {"a": [}\nversion')],
])('a file with %s reads like the clean one', (_, text) => {
  expect(parse(text)).toEqual({
    name: 'demo',
    description: 'Tidies a list.',
    version: '1.10',
    prompt: '# Steps\n\nFollow them.',
    config: { city: { title: 'City', type: 'text', required: true } },
  });
});

describe('a description is the text that was typed', () => {
  test.each([
    'Use when: it rains',
    'Ends with a colon:',
    '[Beta] Sorts files',
    '[TODO: say what it does]',
    '{name} is filled in',
    '*Fast* sorting',
    '`sort` for files',
    '@mentions people',
    '!important things',
    '- a dash first',
    '> 100 files at once',
    '% of growth',
    'Posts C# to #general about bug #4',
    '"Yes" or "no"',
    '"Quoted" start',
    'Reads C:\\new\\files',
    'true',
    '1.50',
  ])('%s', (text) => {
    expect(parse(withLines(`description: ${text}`)).description).toBe(text);
  });

  test.each([
    ["'It's fine'", "It's fine"],
    ['"Says "hi" twice"', 'Says "hi" twice'],
    ['"Reads C:\\dir"', 'Reads C:\\dir'],
    ['First line\n  Use when: second\n\n  third', 'First line Use when: second\nthird'],
    ['\n  Starts below. Use when: asked', 'Starts below. Use when: asked'],
    ['"Two\n  lines"', 'Two lines'],
    ['|\n  type:kept: as # typed\n  ---\n  two', 'type:kept: as # typed\n---\ntwo'],
    ['', ''],
  ])('%j', (yaml, text) => {
    expect(parse(withLines(`description: ${yaml}`, 'version: 1'))).toMatchObject({ description: text, version: '1' });
  });
});

test('names and versions that look like numbers stay as typed', () => {
  expect(parse('---\nname: 007\nmetadata:\n  note: a: b\n  version: 2.0\n---')).toMatchObject({
    name: '007',
    version: '2.0',
    prompt: '',
  });
});

test('a number sign in a name starts no comment', () => {
  expect(parse('---\nname: Bug #4 triage #note\n---').name).toBe('Bug #4 triage');
});

test('instructions that read as YAML, above a rule, earn a warning', () => {
  const warnings = [];
  parse('---\nname: a\ndescription: b\n\n# Title\n\nUsage: call it\n\n---\nMore', warnings);
  expect(warnings).toEqual([expect.stringContaining(':7: "Usage:" is read as front matter')]);
});

test('accents compose, whichever system saved them', () => {
  expect(parse('---\nname: cafe\u0301\n---').name).toBe('café');
});

test.each([
  ['{ type: number, default: "2.5" }', { type: 'number', default: 2.5 }],
  ['{ type: text, default: 0150 }', { type: 'text', default: '0150' }],
  [
    '{ type: select, values: [1, 1.10, no], default: 1 }',
    { type: 'select', values: ['1', '1.10', 'no'], default: '1' },
  ],
  ['{ type: ｎｕｍｂｅｒ., default: 1 }', { type: 'number', default: 1 }],
  ['\n    secret: true,\n    required: true,', { type: 'text', secret: true, required: true }],
  ['{title:T, secret:true}', { title: 'T', type: 'text', secret: true }],
  ['\n    default: Hello #1', { type: 'text', default: 'Hello #1' }],
  ['\n    default: !bang', { type: 'text', default: '!bang' }],
  ['\n    values:\n      - #fff\n      - #000', { type: 'text', values: ['#fff', '#000'] }],
  ['{ values: [a，b] }', { type: 'text', values: ['a', 'b'] }],
  ['{ values: [“a”, “b”] }', { type: 'text', values: ['a', 'b'] }],
  ['{ type: Boolean, default: off }', { type: 'switch', default: false }],
  ['{ type: password, required: false }', { type: 'text', secret: true }],
  [
    '\n    title: Note: see #2\n    default: http://a.test/?q=1',
    { title: 'Note: see #2', type: 'text', default: 'http://a.test/?q=1' },
  ],
  ['\n    default: #ff0000', { type: 'text', default: '#ff0000' }],
  ['\n    type: select\n    values: a, b', { type: 'select', values: ['a', 'b'] }],
])('the config field %j', (yaml, field) => {
  expect(parse(withLines('config:', `  key: ${yaml}`)).config).toStrictEqual({ key: { title: '', ...field } });
});

test('config keys may be the names of properties, and may share an anchor', () => {
  const { config } = parse(withLines('config:', '  title: &shared', '    type: number', '  description: *shared'));
  expect(config).toEqual({ title: { title: '', type: 'number' }, description: { title: '', type: 'number' } });
});

test('a config key called title may have its field on the same line', () => {
  expect(parse(withLines('config:', '  title: { type: number }')).config).toEqual({
    title: { title: '', type: 'number' },
  });
});

test('a config entry that is no map is skipped with a warning', () => {
  const warnings = [];
  expect(parse(withLines('description: a', 'config:', '  city: Lund'), warnings).config).toEqual({});
  expect(warnings).toEqual([expect.stringContaining('"city" is skipped')]);
});

test.each([
  ['', ':1: There is no front matter'],
  ['—\nname: a\n—', ':1: There is no front matter'],
  ['\n---\nname: a\n', ':2: The front matter is never closed'],
  ['---\nname: a\ndescription: b\n\nFollow the steps.\n\n---\nMore', ':5: "Follow the steps." is not "key: value"'],
  ['---\nname: a\nlicense: MIT\nFollow the steps.\n---', ':4: "Follow the steps." is not "key: value"'],
  ['---\n---', 'has no name'],
  ['---\nname:\n---', ':2: The front matter has no name'],
  ['---\nname: a/b\n---', ':2: The name "a/b" cannot contain "/"'],
  ['---\nname: [a, b]\n---', ':2: "name" must be text'],
  ['---\n- a\n---', 'must be lines of "key: value"'],
  [withLines('\u001b[32mdescription: b'), ':3: This line has an invisible control character'],
  [withLines('config:', '  k: { secret: ture }'), ':4: "secret" of "k" must be true or false'],
  [withLines('config:', 'unit:', 'title: Unit'), 'not indented'],
  [withLines('name: other'), ':3: "name" is given twice'],
  [withLines('  description: b'), 'not valid YAML'],
  [withLines('description: "open'), 'not valid YAML'],
  [withLines('config:', '\tcity:', '\t\ttitle: City'), ':4: A tab'],
  [withLines('config:', '  - city'), ':4: "config" must map'],
  [withLines('config:', '  n: { type: number, default: "1,5" }'), ':4: The default of "n", "1,5", does not fit'],
  [withLines(`note: ${'字'.repeat(90_000)}`), '256 KiB'],
])('%j is refused with its cause', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
