import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { bin } from '../../package.json';

const start = (browser, ...args) =>
  spawnSync(process.execPath, [bin.skillmonkey, 'start', ...args], {
    encoding: 'utf8',
    timeout: 55_000,
    env: { ...process.env, SKILLMONKEY_BROWSER: browser },
  });

test('start --headless prints the demo’s real results and exits 0', () => {
  const { status, stdout } = start(inject('executablePath'), '--headless');
  expect(stdout.trim().split('\n')).toEqual([
    expect.stringMatching(/^ok +Install .*"count_words"/),
    expect.stringMatching(/^ok +Call count_words: \{"words":5\}/),
    expect.stringMatching(/^ok +Call spin.*SkillScript "spin" timed out after 1s/),
    expect.stringMatching(/^ok +Call count_words again: \{"words":2\}/),
  ]);
  expect(status).toBe(0);
});

test('start works again on a profile that it has used', () => {
  const profile = mkdtempSync(join(tmpdir(), 'skillmonkey-'));
  const statuses = [1, 2].map(() => start(inject('executablePath'), '--headless', '--profile', profile).status);
  rmSync(profile, { recursive: true, maxRetries: 5 });
  expect(statuses).toEqual([0, 0]);
});

test('a SKILLMONKEY_BROWSER that does not exist is named, and the exit is not 0', () => {
  const { status, stdout, stderr } = start('no-such-browser', '--headless');
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toContain('SKILLMONKEY_BROWSER is "no-such-browser"');
});
