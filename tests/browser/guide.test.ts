import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, inject, test } from 'vitest';
import { bin } from '../../package.json';
import { writeFolder } from '../fixtures/folders.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension();

/** The files that a page of the docs gives under their names, and its commands with their output. */
function readGuide(page) {
  const text = readFileSync(`docs/${page}.md`, 'utf8');
  const files = Object.fromEntries(
    Array.from(text.matchAll(/^`([^`]+)`:\n\n```\w+\n(.*?)^```/gms), ([, path, code]) => [path, code]),
  );
  const commands = [...text.matchAll(/^```console\n(.*?)^```/gms)].flatMap(([, session]) =>
    session.split(/^\$ /m).slice(1),
  );
  return { files, commands: commands.map((step) => step.split(/\n(.*)/s).slice(0, 2)) };
}

const guides = ['writing-a-skill', 'writing-a-tool'].map(readGuide);
const files = Object.assign({}, ...guides.map((guide) => guide.files));
const commands = guides.flatMap((guide) => guide.commands);

test.each(commands)('the guide’s `%s` prints what it says', async (command, expected) => {
  const script = `skillmonkey() { "$0" "$CLI" "$@" 2>&1; }; ${command}`;
  const env = { ...process.env, CLI: resolve(bin.skillmonkey), SKILLMONKEY_BROWSER: inject('executablePath') };
  const output = await new Promise((done) =>
    execFile('sh', ['-c', script, process.execPath], { cwd: writeFolder(files), env }, (_, stdout) => done(stdout)),
  );
  expect(output).toBe(expected);
});

test('the guide’s userscript calls its skill', async () => {
  const inFolder = Object.entries(files).filter(([path]) => path.startsWith('lengths/'));
  await extension.installSkill(
    Object.fromEntries(inFolder.map(([path, code]) => [path.slice('lengths/'.length), code])),
  );
  await extension.install(files['feet.user.js']);
  const page = await extension.open('https://example.com/');
  await expect.poll(() => page.title()).toBe('1.83 m');
});
