import { expect, test } from 'vitest';
import { writeFolder } from '../fixtures/folders.ts';
import { skillmonkey } from './support/cli.ts';

test('start --headless prints the demo’s real results and exits 0', async () => {
  const { status, stdout } = await skillmonkey(['start', '--headless']);
  expect(stdout.trim().split('\n')).toEqual([
    expect.stringMatching(/^ok +Install .*"count_words"/),
    expect.stringMatching(/^ok +Call count_words: \{"words":5\}/),
    expect.stringMatching(/^ok +Call spin.*SkillScript "spin" timed out after 1s/),
    expect.stringMatching(/^ok +Call count_words again: \{"words":2\}/),
    expect.stringMatching(/^ok +Call the built-in skill page-tables.*"Fruit,Price.*Mango,\\"'=1\+1/),
  ]);
  expect(status).toBe(0);
});

test('start works again on a profile that it has used', { tags: ['soak'] }, async () => {
  const args = ['start', '--headless', '--profile', writeFolder({})];
  expect([await skillmonkey(args), await skillmonkey(args)]).toMatchObject([{ status: 0 }, { status: 0 }]);
});

test('a SKILLMONKEY_BROWSER that does not exist is named, and the exit is not 0', async () => {
  const { status, stdout, stderr } = await skillmonkey(['start', '--headless'], 'no-such-browser');
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toContain('SKILLMONKEY_BROWSER is "no-such-browser"');
});
