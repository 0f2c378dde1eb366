import { join } from 'node:path';
import { expect, test } from 'vitest';
import { under, writeFolder } from '../fixtures/folders.ts';
import { skillMd } from '../fixtures/sources.ts';
import { skillmonkey } from './support/cli.ts';
import { oneScript } from './support/skills.ts';

const run = (files, ...args) => skillmonkey(['run', writeFolder(files), 'main', ...args]);

test('run prints the result as JSON, and the console on stderr', async () => {
  const body =
    'console.log("working"); return { n: args.n * CAT_CONFIG.by, file: new Blob(["hi"], { type: "text/plain" }), host: typeof chrome }';
  const files = {
    ...oneScript('maths', body, '@param n number'),
    'SKILL.cat.md': skillMd('maths', 'config:', '  by: {type: number}'),
  };
  const { status, stdout, stderr } = await run(files, '--params', '{"n": 21}', '--config', '{"by": 2}');
  expect(JSON.parse(stdout)).toEqual({ n: 42, file: 'data:text/plain;base64,aGk=', host: 'undefined' });
  expect({ status, stderr }).toEqual({ status: 0, stderr: 'working\n' });
});

test('what needs approval is refused, saying so, unless --allow is given', async () => {
  const files = oneScript('granted', 'return "ran"', '@grant GM_setClipboard');
  expect(await run(files)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/needs approval: GM_setClipboard.*--allow/),
  });
  expect(await run(files, '--allow')).toMatchObject({ status: 0, stdout: '"ran"\n' });
});

test.each([
  ['a throw', oneScript('a', '\nthrow new Error("no")'), [], /Error: no\n +at main.js:5/],
  ['a timeout', oneScript('a', 'for (;;) {}', '@timeout 0.2'), [], /timed out after 0.2s/],
  ['a broken script', oneScript('a', '('), [], /scripts\/main.js:4: Syntax error/],
  ['parameters that are no object', oneScript('a', ''), ['--params', '[1]'], /--params must be a JSON object/],
  ['a missing config value', { 'SKILL.md': skillMd('a', 'config:', '  key: {required: true}') }, [], /"key".*--config/],
  ['several skills', { ...under('a', oneScript('a', '')), ...under('b', oneScript('b', '')) }, [], /several skills/],
])('%s is named on stderr, and the exit is not 0', async (_, files, args, message) => {
  expect(await run(files, ...args)).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});

test('a built-in skill reads an uploaded file whose name has a backslash, with no network', async () => {
  const file = join(writeFolder({ 'a\\b.csv': 'x;y\n1;2' }), 'a\\b.csv');
  const args = [
    'skills/read-files',
    'read_csv',
    '--params',
    '{"attachmentId": "a_b.csv"}',
    '--allow',
    '--upload',
    file,
  ];
  expect(JSON.parse((await skillmonkey(['run', ...args])).stdout).rows).toEqual([
    ['x', 'y'],
    ['1', '2'],
  ]);
});
