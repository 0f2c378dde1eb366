import JSZip from 'jszip';
import { expect, test, vi } from 'vitest';
import { findPackages, openArchive, openPackages } from '../../../../src/core/skill/find-packages.ts';
import { readPackageFiles } from '../../../../src/core/skill/package-files.ts';
import { checkPackage, parsePackage } from '../../../../src/core/skill/parse-package.ts';
import { png, under, zipOf } from '../../../fixtures/folders.ts';
import { skillMd, skillScript } from '../../../fixtures/sources.ts';

const clean = {
  'SKILL.cat.md': skillMd('units'),
  'assets/logo.png': png,
  'references/größe 单位.md': 'm',
  'scripts/convert.js': skillScript('convert', 'return 1').code,
};
const renamed = (rename) => Object.fromEntries(Object.entries(clean).map(([path, content]) => [rename(path), content]));
const open = async (files, options) => openArchive(new Blob([await zipOf(files, options)]));
const listed = (files) =>
  Object.entries(files).map(([path, content]) => ({
    path,
    size: content.length,
    read: async () => Buffer.from(content),
  }));
const raw = (files) => Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) }));

test.each([
  ['at the root', clean],
  ['in a wrapping folder', under('units-main', clean)],
  ['deep in a hidden folder', { 'repo/README.md': '', ...under('repo/.claude/skills/units', clean) }],
  ['with backslashes', renamed((path) => `units/${path}`.replaceAll('/', '\\'))],
  ['with a leading ./', under('.', clean)],
  ['with accents as macOS writes them', renamed((path) => path.normalize('NFD'))],
  ['with an entry file in lower case', renamed((path) => path.replace('SKILL', 'skill'))],
  [
    'among clutter',
    {
      ...under('units', { ...clean, '.DS_Store': '', '.env': 'KEY=1', '.git/HEAD': '', 'assets/Thumbs.db': '' }),
      ...under('units/node_modules/other', clean),
      '__MACOSX/units/._SKILL.cat.md': '',
    },
  ],
])('a skill %s gives the clean files', async (_, files) => {
  const [found, ...others] = await open(files);
  expect(others).toEqual([]);
  const read = await readPackageFiles(found.files);
  expect(read.map(({ path, bytes }) => ({ path, bytes: Buffer.from(bytes) }))).toEqual(raw(clean));
  expect(found.warnings).toEqual([]);
});

test('UTF-8 names need no flag, and names in another encoding get a warning', async () => {
  const inUtf8 = await open(clean, { encodeFileName: (name) => Buffer.from(name) });
  expect(inUtf8[0].files.map(({ path }) => path)).toEqual(Object.keys(clean));

  const zip = await zipOf({ 'SKILL.md': skillMd('a'), 'XX.md': '' });
  const inGbk = Buffer.from(zip.toString('latin1').replaceAll('XX.md', '\xB5\xA5.md'), 'latin1');
  expect((await openArchive(new Blob([inGbk])))[0].warnings).toEqual([expect.stringContaining('UTF-8')]);
});

test('each outermost folder with an entry file is one skill', async () => {
  const found = await open({
    'r/skills/b/SKILL.md': '',
    'r/skills/a/SKILL.md': '',
    'r/skills/a/template/SKILL.md': '',
    'r/skills/ab/notes.md': '',
  });
  expect(found.map(({ folder, files }) => [folder, files.map(({ path }) => path)])).toEqual([
    ['r/skills/a', ['SKILL.md', 'template/SKILL.md']],
    ['r/skills/b', ['SKILL.md']],
  ]);
});

test.each(['../evil.js', 'scripts/../../evil.js', '/etc/evil', 'C:/evil.js', '..\\evil.js'])(
  'the path %s refuses the archive',
  (path) => expect(open({ ...clean, [path]: '' })).rejects.toThrow('cannot name a file'),
);

test('a link is left out, with a warning', async () => {
  const zip = new JSZip().file('SKILL.md', skillMd('a')).file('key', '/etc/passwd', { unixPermissions: 0o120777 });
  const [found] = await openArchive(new Blob([await zip.generateAsync({ type: 'nodebuffer', platform: 'UNIX' })]));
  expect(found).toMatchObject({
    files: [{ path: 'SKILL.md' }],
    warnings: [expect.stringContaining('key: This is a link')],
  });
});

test.each([
  ['50 MiB', [50 * 2 ** 20]],
  ['1,000 files', Array(1000).fill(0)],
])('a skill past %s is not read, and its neighbour is', async (limit, sizes) => {
  const read = vi.fn();
  const big = [1, ...sizes].map((size, index) => ({ path: `big/${index || 'SKILL.md'}`, size, read }));
  const found = await findPackages([...big, ...listed(under('small', clean))]);
  expect(found).toMatchObject([{ problem: expect.stringContaining(limit) }, { files: { length: 4 } }]);
  expect(read).not.toHaveBeenCalled();
});

test('a lone Markdown file of any name is an entry file, and loose ZIPs are opened', async () => {
  const found = await openPackages(
    listed({ 'weather (1).cat.md': 'a', 'b.zip': await zipOf(clean), 'c.skill': await zipOf(clean) }),
  );
  expect(found.map(({ files }) => [files[0].path, files.length])).toEqual([
    ['SKILL.cat.md', 1],
    ['SKILL.cat.md', 4],
    ['SKILL.cat.md', 4],
  ]);
});

test.each([
  [{ 'photo.png': png }, 'There is no skill here'],
  [{ 'cut.zip': 'PK\x03\x04 cut short' }, 'damaged'],
])('what is no skill says why', (files, message) => expect(openPackages(listed(files))).rejects.toThrow(message));

test('in the Agent Skills layout, what has no header is there to be read', () => {
  const { manifest, warnings } = parsePackage({
    files: raw({
      'SKILL.md': skillMd('pdf'),
      'scripts/fill.py': 'print(1)',
      'scripts/README.md': skillScript('quoted', '').code,
      'scripts/build.js': 'import x from "y"',
      'scripts/run.js': skillScript('run', '').code,
      'stray.js': skillScript('stray', '').code,
    }),
  });
  expect(manifest.scripts.map(({ name }) => name)).toEqual(['run']);
  expect(warnings).toEqual([
    expect.stringMatching(/^scripts\/build.js: .* no .* header/),
    expect.stringMatching(/^stray.js: .* not in scripts/),
  ]);
});

test('a check names the problem of every file', () => {
  const problems = checkPackage(
    raw({
      'SKILL.cat.md': '---\ndescription: x\n---',
      'scripts/a.js': skillScript('a', '\nreturn (').code,
      'scripts/b.js': Buffer.from(`\uFEFF${skillScript('b', '').code}`, 'utf16le'),
    }),
  );
  expect(problems).toMatchObject([
    { file: 'SKILL.cat.md', severity: 'error', message: expect.stringContaining('no name') },
    { file: 'scripts/a.js', line: 5, message: expect.stringContaining('Syntax error') },
    { file: 'scripts/b.js', message: expect.stringContaining('UTF-8') },
  ]);
});
