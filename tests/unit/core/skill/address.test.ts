import { expect, test } from 'vitest';
import { toOrigin } from '../../../../src/core/origin.ts';
import { downloadsFor } from '../../../../src/core/skill/address.ts';
import { readListedPaths } from '../../../../src/core/skill/listed-files.ts';
import { skillMd } from '../../../fixtures/sources.ts';

const zip = (ref, within) => ({ url: `https://codeload.github.com/o/r/zip/${ref}`, within });

test.each([
  ['https://example.com/o/r/tree/main', [{ url: 'https://example.com/o/r/tree/main' }]],
  ['https://github.com/o/r.git', [zip('HEAD', '')]],
  ['https://github.com/o/r/tree/main/my%20skill/?tab=readme', [zip('main', 'my skill/'), zip('main/my%20skill', '')]],
  ['https://github.com/o/r/blob/v1/SKILL.md#usage', [zip('v1', '')]],
  ['https://github.com/o/r/blob/main/a.zip', [{ url: 'https://raw.githubusercontent.com/o/r/main/a.zip' }]],
  ['https://github.com/o/r/releases/download/v1/a.zip', [{ url: 'https://github.com/o/r/releases/download/v1/a.zip' }]],
])('%s is downloaded from the right place without cookies', (address, expected) => {
  expect(downloadsFor(new URL(address), false)).toEqual(expected);
});

const archive = (ref, within) => ({ url: `https://github.com/o/r/archive/${ref}.zip`, within });
const raw = { url: 'https://github.com/o/r/raw/main/a.cat.md', isBase: true };
const onFileHost = 'https://raw.githubusercontent.com/o/r/main/a.cat.md?token=old';

test.each([
  ['https://example.com/o/r/raw/main/a.md', [{ url: 'https://example.com/o/r/raw/main/a.md' }]],
  ['https://www.github.com/o/r.git', [archive('HEAD', '')]],
  ['https://github.com/o/r/tree/main/a', [archive('main', 'a/'), archive('main/a', '')]],
  ['https://github.com/o/r/blob/main/a.cat.md?plain=1', [raw]],
  [raw.url, [raw]],
  [onFileHost, [{ url: onFileHost }, raw]],
])('%s is downloaded from the host that knows the cookies', (address, expected) => {
  expect(downloadsFor(new URL(address), true)).toEqual(expected);
});

test.each([
  [
    ['scripts: [a.js, scripts/b.js]', 'references:', '  - ./c.md'],
    ['scripts/a.js', 'scripts/b.js', 'references/c.md'],
  ],
  [['scripts: a.js, b.js'], ['scripts/a.js', 'scripts/b.js']],
  [['scripts:', 'license: [unclosed'], []],
])('the lists %j name %j', (lines, paths) => {
  expect(readListedPaths('SKILL.cat.md', skillMd('a', ...lines))).toEqual(paths);
});

test.each(['[../a.js]', '[/a.js]', '["https://example.com/a.js"]', '{a: b}'])('the list %s is refused', (list) => {
  expect(() => readListedPaths('SKILL.cat.md', skillMd('a', `scripts: ${list}`))).toThrow(/cannot name|must list/);
});

test.each([
  [' Example.com/path ', 'https://example.com'],
  ['http://example.com:8080/a?b', 'http://example.com:8080'],
  ['localhost:3000', 'http://localhost:3000'],
  ['localhost.example.com', 'https://localhost.example.com'],
  ['https://例え.jp', 'https://xn--r8jz45g.jp'],
])('the site %j is %s', (typed, origin) => expect(toOrigin(typed)).toBe(origin));

test.each(['', '*.example.com', 'file:///a', 'two words'])('%j is no site', (typed) => {
  expect(() => toOrigin(typed)).toThrow('not one site');
});
