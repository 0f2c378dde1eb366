import { afterEach, beforeAll, expect, test } from 'vitest';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { failure, openDriver } from './support/driver.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension();
let owner;
let stranger;
beforeAll(async () => {
  owner = await extension.driver('owner');
  stranger = await extension.driver('stranger');
});
afterEach(() => expect.poll(() => extension.prompts()).toEqual([]));

const answered = async (button, promise) => (await Promise.all([promise, extension.answer(button)]))[0];
const secretConfig = ['config:', '  token: { title: Token, secret: true }', '  city: { title: City }'];
const readConfig = skillScript('main', 'return CAT_CONFIG');

async function installWithSecret(name, ...scripts) {
  await owner.install(skillMd(name, ...secretConfig), scripts);
  await extension.configure(name, async (form) => {
    await form.getByLabel('Token').fill('hunter2');
    await form.getByLabel('City').fill('Lund');
  });
}

test('anyone with the grant may run a pure script', async () => {
  await owner.installScript('pure', 'return 1');
  expect(await stranger.call('pure', 'main')).toBe(1);
});

test('replacing another source’s skill asks, and Deny changes nothing', async () => {
  const before = await owner.installScript('mine', 'return "owner"');
  const refusal = failure(stranger.installScript('mine', 'return "stranger"'));
  expect(await extension.answer('Deny')).toMatch(/Replace.*stranger.*mine.*owner.*secrets/s);
  expect((await refusal).code).toBe('denied');
  expect(await owner.get('mine')).toEqual(before);

  await stranger.reload();
  expect(await answered('Allow once', stranger.run('mine', 'return "stranger"'))).toBe('stranger');
  expect(await stranger.run('mine', 'return "now its own"')).toBe('now its own');
});

test('removing another source’s skill asks, and closing the prompt refuses', async () => {
  await owner.installScript('doomed', 'return 1');
  const refusal = failure(stranger.remove('doomed'));
  await (await extension.prompt()).close();
  expect((await refusal).code).toBe('denied');

  await stranger.reload();
  expect(await answered('Always allow', stranger.remove('doomed'))).toBe(true);
  await owner.installScript('doomed', 'return 2');
  expect(await stranger.remove('doomed')).toBe(true);
});

test('secrets do not carry over to another source, and other values do', async () => {
  await installWithSecret('vault', readConfig);
  await answered('Allow once', stranger.install(skillMd('vault', ...secretConfig, 'version: 2'), [readConfig]));
  expect(await stranger.call('vault', 'main')).toEqual({ city: 'Lund' });
});

test('a secret needs approval, and shows in no record, log or error', async () => {
  await installWithSecret(
    'leaky',
    skillScript('main', 'console.log(CAT_CONFIG); throw new Error("bad " + CAT_CONFIG.token)'),
  );
  const outcome = failure(owner.call('leaky', 'main'));
  expect(await extension.answer('Allow once')).toContain('secrets');
  const error = await outcome;
  expect(error.message).toBe('bad ••••');
  expect(owner.logs).toContain('log: [leaky/main] {"token":"••••","city":"Lund"}');
  expect(JSON.stringify([error.stack, await owner.get('leaky'), await owner.list()])).not.toContain('hunter2');
});

test('a secret stays one when a later revision says otherwise', async () => {
  await installWithSecret('turncoat', readConfig);
  await owner.install(skillMd('turncoat', 'config:', '  token: { title: Token }'), [readConfig]);
  expect((await answered('Deny', failure(owner.call('turncoat', 'main')))).code).toBe('denied');
});

test('equal prompts merge, and Allow once is not remembered', async () => {
  await owner.installScript('granted', 'return 1', '@grant GM_xmlhttpRequest');
  const calls = Promise.all([1, 2, 3].map(() => owner.call('granted', 'main')));
  expect(await extension.answer('Allow once')).toContain('Send requests to websites');
  expect(await calls).toEqual([1, 1, 1]);
  expect((await answered('Deny', failure(owner.call('granted', 'main')))).code).toBe('denied');
});

test('Always allow lasts until a new capability, or for others until a new revision', async () => {
  await owner.installScript('growing', 'return 1', '@grant GM_log');
  for (const caller of [owner, stranger]) await answered('Always allow', caller.call('growing', 'main'));
  await extension.stopServiceWorker();
  expect([await owner.call('growing', 'main'), await stranger.call('growing', 'main')]).toEqual([1, 1]);

  expect(await owner.run('growing', 'return 2', '@grant GM.log')).toBe(2);
  expect(await answered('Allow once', stranger.call('growing', 'main'))).toBe(2);
  expect(await answered('Allow once', owner.run('growing', 'return 3', '@grant CAT.agent.dom'))).toBe(3);
});

test('approvals do not carry over to another source', async () => {
  await owner.installScript('seized', 'return 1', '@grant GM_log');
  await answered('Always allow', stranger.call('seized', 'main'));
  await answered('Allow once', stranger.installScript('seized', 'return 2', '@grant GM_log'));
  expect((await answered('Deny', failure(stranger.call('seized', 'main')))).code).toBe('denied');
});

test('a prompt shows names as text, and goes when its caller does', async () => {
  await owner.installScript('<img src=x>', 'return 1');
  const tab = await openDriver(extension.context, 'stranger');
  void failure(tab.remove('<img src=x>'));
  expect(await (await extension.prompt()).locator('dd').allInnerTexts()).toEqual([
    'stranger',
    '<img src=x>',
    'Userscript: owner',
  ]);
  await tab.page.close();
});
