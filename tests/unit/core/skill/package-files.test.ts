import { expect, test } from 'vitest';
import { toPackageFiles } from '../../../../src/core/skill/package-files.ts';
import { hashFile, hashRevision } from '../../../../src/core/skill/revision.ts';

const pathsOf = (...names) =>
  toPackageFiles({ skillMd: '', scripts: [], references: names.map((name) => ({ name, content: '' })) })
    .slice(1)
    .map(({ path }) => path);

test.each(['a.md', './a.md', 'references/a.md', 'references\\a.md', ' a.md '])('%j is references/a.md', (name) => {
  expect(pathsOf(name)).toEqual(['references/a.md']);
});

test.each(['', '..', '../a.md', 'x/../../a.md', '/etc/a', 'C:\\a.md', 'a\nb', 'folder/'])('%j is refused', (name) => {
  expect(() => pathsOf(name)).toThrow('cannot name a file');
});

test('two spellings of one file are refused', () => {
  expect(() => pathsOf('a.md', 'references/a.md')).toThrow('Two files have this name');
});

test('a revision’s id depends on paths and contents, and not on their order', async () => {
  const idOf = async (...files) =>
    hashRevision(await Promise.all(files.map(([path, text]) => hashFile(path, Buffer.from(text)))));
  const id = await idOf(['a', '1'], ['b', '2']);
  expect(await idOf(['b', '2'], ['a', '1'])).toBe(id);
  expect(await idOf(['a', '2'], ['b', '1'])).not.toBe(id);
  expect(id).toMatch(/^[\da-f]{64}$/);
});
