import { beforeAll, expect, test } from 'vitest';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';
import { acceptQuestions, button, link } from './support/skills.ts';

const extension = useExtension();
let skills;
let page;
beforeAll(async () => {
  skills = await extension.driver('app');
  page = await extension.openOptions('runs');
});

const row = (title) => page.locator('.row', { hasText: title });
const stored = () => extension.readTable('runs');

test('a run shows with its caller, revision, duration, outcome and console, and no secret is kept', async () => {
  await page.getByText('No runs yet').waitFor();
  const body = 'console.log("key", CAT_CONFIG.key); throw new Error("bad " + CAT_CONFIG.key)';
  await skills.install(skillMd('keyed', 'config:', '  key: {title: Key, secret: true}'), [skillScript('main', body)]);
  await extension.configure('keyed', (form) => form.getByLabel('Key').fill('hush-hush'));
  const call = failure(skills.call('keyed', 'main'));
  await extension.answer('Allow once');
  await call;

  const [{ revisionId }] = await extension.api('skills.list');
  await expect
    .poll(() => row('keyed/main').innerText())
    .toMatch(new RegExp(`Failed\\s+Userscript: app · Revision ${revisionId.slice(0, 8)} · .* · [\\d.]+ (ms|sec)`));
  await row('keyed/main').locator('summary').click();
  expect(await page.getByRole('log').innerText()).toBe('key ••••');
  await expect.poll(stored).toMatchObject([{ outcome: 'script_error' }]);
  expect(JSON.stringify(await stored())).not.toContain('hush');

  await link(page, 'main.js:4').click();
  await page.locator('.cm-activeLine', { hasText: 'throw new' }).waitFor();
  await page.goBack();
});

test('a running one can be stopped', async () => {
  const call = failure(skills.run('stuck', 'for (;;) {}'));
  await button(page, 'Stop stuck/main').click();
  expect(await call).toMatchObject({ code: 'cancelled', message: 'The run was stopped by the user.' });
  await row('stuck/main').getByText('Stopped').waitFor();
  await extension.untilCalm();
});

test('the log outlives the service worker, and a run that was cut off says so', async () => {
  const call = failure(skills.run('cut', 'await new Promise(() => {})'));
  await expect
    .poll(stored)
    .toContainEqual(expect.objectContaining({ owner: expect.objectContaining({ name: 'cut' }) }));
  await extension.stopServiceWorker();
  await call;
  await row('cut/main').getByText('Interrupted').waitFor();
  expect(await page.locator('.row').count()).toBe(3);
});

test('it keeps the last 1,000 runs and 2 MiB of output, and can be cleared', { tags: ['soak'] }, async () => {
  const burst = (name, count) =>
    skills.page.evaluate(
      ([name, count]) => Promise.all(Array.from({ length: count }, () => send('call', [name, 'main']))),
      [name, count],
    );
  await skills.installScript('brief', 'return 1');
  await burst('brief', 1100);
  expect(new Set((await extension.api('runs.list')).map(({ owner }) => owner.name))).toEqual(new Set(['brief']));
  await expect.poll(async () => (await stored()).length).toBe(1000);

  await skills.installScript('loud', 'for (let i = 0; i < 12; i++) console.log("x".repeat(8000))');
  await burst('loud', 40);
  await expect
    .poll(async () => (await stored()).filter(({ outcome }) => outcome === 'finished').length)
    .toBeLessThan(40);
  expect(JSON.stringify(await stored()).length).toBeLessThan(2.1 * 2 ** 20);

  acceptQuestions(page);
  await button(page, 'Clear the log').click();
  await page.getByText('No runs yet').waitFor();
  expect(await stored()).toEqual([]);
});
