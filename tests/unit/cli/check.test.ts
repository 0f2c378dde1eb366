import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bin } from '../../../package.json';
import { under, writeFolder, zipOf } from '../../fixtures/folders.ts';
import { skillMd, skillScript, userscript } from '../../fixtures/sources.ts';

const check = (files, ...args) =>
  spawnSync(process.execPath, [resolve(bin.skillmonkey), 'check', ...args], {
    cwd: writeFolder(files),
    encoding: 'utf8',
  });

const good = { 'SKILL.cat.md': skillMd('good'), 'scripts/main.js': skillScript('main', 'return 1').code };
const bad = {
  'SKILL.md': skillMd('bad', 'config: 3'),
  'scripts/a.js': skillScript('a', '', '@param {string} city').code,
  'scripts/b.js': skillScript('b', 'return (', '@timeout soon').code,
};
const places = (stdout) => stdout.match(/^.*?:\d+: \w+/gm);

test('good files print nothing and exit 0, however they are named', async () => {
  const files = {
    ...under('good', good),
    'good.zip': await zipOf(good),
    'a.user.js': userscript('a', '', '@match https://example.com/*'),
  };
  const { status, stdout, stderr } = check(
    files,
    'good',
    'good/SKILL.cat.md',
    'good/scripts/main.js',
    'good.zip',
    'a.user.js',
  );
  expect({ status, stdout, stderr }).toEqual({
    status: 0,
    stdout: '',
    stderr: 'Checked: 5. Errors: 0. Warnings: 0.\n',
  });
});

test('a folder is searched, and every problem has its file and line', () => {
  const files = {
    ...under('all/good', good),
    ...under('all/bad', bad),
    'all/x.user.js': userscript('x', '\n}', '@match *://*/*'),
  };
  const { status, stdout } = check(files, 'all', 'missing');
  expect(places(stdout)).toEqual([
    'all/bad/SKILL.md:4: error',
    'all/bad/scripts/a.js:3: error',
    'all/bad/scripts/b.js:3: warning',
    'all/bad/scripts/b.js:5: error',
    'all/x.user.js:6: error',
    'missing:1: error',
  ]);
  expect(status).toBe(1);
});

test('--json gives the same as data, and a warning alone is no failure', () => {
  const { status, stdout } = check({ ...good, 'SKILL.cat.md': skillMd('good', 'scripts: [gone.js]') }, '.', '--json');
  expect(JSON.parse(stdout)).toEqual({
    ok: true,
    checked: 1,
    problems: [
      { file: 'SKILL.cat.md', line: 1, severity: 'warning', message: expect.stringContaining('scripts/gone.js') },
    ],
  });
  expect(status).toBe(0);
});

test('a folder with nothing to check is an error, and a file cannot steer the terminal', () => {
  expect(check({ 'empty/a.txt': '' }, 'empty')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('There is no SKILL'),
  });
  const { stdout } = check({ 'a.js': skillScript('a', '', '@param \x1b[2J').code }, 'a.js');
  expect(stdout).toContain('\\x1b[2J');
});

test('the built-in skills have no problem', () => {
  expect(check({}, resolve('skills'))).toMatchObject({ status: 0, stdout: '' });
});
