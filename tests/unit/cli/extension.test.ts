import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bin } from '../../../package.json';
import { under, writeFolder } from '../../fixtures/folders.ts';

const createHome = (files) => realpathSync(writeFolder(files));
const copy = (home, ...args) =>
  spawnSync(process.execPath, [bin.skillmonkey, 'extension', ...args], {
    encoding: 'utf8',
    env: { ...process.env, HOME: home, USERPROFILE: home },
  });
const list = (folder) => readdirSync(folder, { recursive: true }).sort();
const release = (version) => ({ 'manifest.json': JSON.stringify({ name: 'Skillmonkey', version }), 'old.js': '' });

test.each([
  ['a new home folder', {}],
  ['an earlier release', under('.skillmonkey/extension', release('0.1.0'))],
])('%s gets exactly the built extension, and only the path is printed', (_, files) => {
  const home = createHome(files);
  const folder = join(home, '.skillmonkey', 'extension');
  expect(copy(home)).toMatchObject({ status: 0, stdout: `${folder}\n` });
  expect(list(folder)).toEqual(list('dist/extension'));
  expect(readdirSync(join(home, '.skillmonkey'))).toEqual(['extension']);
});

test('a link to the folder stays a link, as the browser knows the folder behind it', () => {
  const home = createHome(under('real', release('0.1.0')));
  symlinkSync(join(home, 'real'), join(home, 'link'), 'junction');
  expect(copy(home, '--out', join(home, 'link')).stdout).toBe(`${join(home, 'real')}\n`);
  expect(lstatSync(join(home, 'link')).isSymbolicLink()).toBe(true);
});

test.each([
  ['other files', { 'notes.txt': '' }, 'something other'],
  ['another extension', { 'manifest.json': '{"name":"Other"}' }, 'something other'],
  ['a clone', { ...release('0.1.0'), 'package.json': '{}' }, 'something other'],
  ['a later release', release('999.0'), 'holds Skillmonkey 999.0'],
])('a folder with %s is left as it is', (_, files, message) => {
  const home = createHome(under('out', files));
  const before = list(home);
  expect(copy(home, '--out', join(home, 'out'))).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
  expect(list(home)).toEqual(before);
});
