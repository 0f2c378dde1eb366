import { afterEach, describe, expect, test } from 'vitest';
import { userscript } from '../fixtures/sources.ts';
import { readReport, report, useExtension } from './support/extension.ts';
import { createKey } from './support/mcp.ts';
import { acceptQuestions, button, link, mainText, oneScript, typeCode, withSecret } from './support/skills.ts';

const extension = useExtension();
afterEach(() => extension.closePages());

const saved = (page) => page.getByRole('status').getByText('Saved.').waitFor();
const refuseQuestions = (page) => acceptQuestions(page, false);

describe('a script’s Settings', () => {
  test('follow the store, and save only what was changed', async () => {
    const id = await extension.install(userscript('Formed', '', '@match *://*/*'));
    const offFor = (url) => extension.api('userscripts.setOffForSite', { id, url, isOff: true });
    const page = await extension.openOptions(`scripts/${id}/settings`);
    const exclusions = page.getByLabel('@exclude-match');
    await page.getByLabel('Tags').fill('work');
    await offFor('http://one.test/');
    await expect.poll(() => exclusions.inputValue()).toBe('*://one.test/*');

    await exclusions.fill('*://one.test/*\n*://typed.test/*');
    await offFor('http://two.test/');
    await button(page, 'Save').click();
    await saved(page);
    expect((await extension.api('userscripts.get', { id })).settings).toMatchObject({
      tags: ['work'],
      added: { excludeMatches: ['*://one.test/*', '*://two.test/*', '*://typed.test/*'] },
    });
  });

  test('are what Ctrl+S saves there, and no tab saves the hidden code', async () => {
    const code = userscript('Hidden', '');
    const id = await extension.install(code);
    const page = await extension.openOptions(`scripts/${id}`);
    await typeCode(page, `${code}unfinished()`);
    for (const [tab, text] of [
      ['Values', 'Nothing is stored.'],
      ['History', 'What this version changed'],
    ]) {
      await link(page, tab).click();
      await page.getByText(text).waitFor();
      await page.keyboard.press('Control+s');
    }
    await page.getByLabel('Hidden').getByRole('link', { name: 'Settings' }).click();
    await page.getByLabel('Tags').fill('work');
    await page.keyboard.press('Control+s');
    await saved(page);
    expect(await extension.api('userscripts.get', { id })).toMatchObject({ code, settings: { tags: ['work'] } });
  });
});

test('switching a script off for a site holds in that site’s frames, and can be undone from its popup', async () => {
  await extension.install(
    userscript('Embedded', report('"ran"'), '@match http://embed.test/*', '@run-at document-start'),
  );
  for (const host of ['news', 'other'])
    extension.server.serve(`http://${host}.test/`, '<iframe src="http://embed.test/"></iframe>');
  const hasRun = async (page) => (await page.frames()[1].locator('html').getAttribute('data-report')) !== null;
  const page = await extension.open('http://news.test/');
  expect(await readReport(page.frames()[1])).toBe('ran');

  async function toggle(label) {
    const popup = await extension.openPopup(page);
    await button(popup, `${label}: Embedded`).click();
    await popup.getByText('Reload the page').waitFor();
    await popup.close();
    await page.reload();
  }
  await toggle('Switch off for this site');
  expect([await hasRun(page), await hasRun(await extension.open('http://other.test/'))]).toEqual([false, true]);
  await toggle('Switch on for this site');
  expect(await hasRun(page)).toBe(true);
});

describe('a skill’s Config', () => {
  const secretOf = async (id) => (await extension.readTable('skills')).find((skill) => skill.id === id).secrets.token;

  test('trims a secret, and erases it only with Clear', async () => {
    const id = await extension.installSkill(withSecret('secretive', '1'));
    const page = await extension.openOptions(`skills/${id}/edit`);
    await typeCode(page, 'unfinished');
    await link(page, 'Config').click();
    const field = page.getByLabel('Token', { exact: true });
    await field.fill('  hunter2 ');
    await page.keyboard.press('Control+s');
    await saved(page);
    expect([await secretOf(id), (await extension.api('skills.get', { id })).draft]).toEqual(['hunter2', undefined]);

    for (const left of ['', ' ']) {
      await field.fill('x');
      await field.fill(left);
      await button(page, 'Save').click();
      await saved(page);
    }
    expect(await secretOf(id)).toBe('hunter2');
    await button(page, 'Clear Token').click();
    await button(page, 'Save').click();
    await expect.poll(() => secretOf(id)).toBeUndefined();
  });

  test('asks before Escape discards what was typed, every time', async () => {
    await extension.installSkill(withSecret('escaping', '1'));
    const page = await extension.openOptions('skills');
    const questions = refuseQuestions(page);
    await button(page, 'Configure escaping').click();
    await page.getByLabel('Token', { exact: true }).fill('typed');
    for (const _ of [1, 2, 3]) await page.keyboard.press('Escape');
    expect([questions.length, await page.getByLabel('Token', { exact: true }).inputValue()]).toEqual([3, 'typed']);
  });
});

describe('Values', () => {
  async function openValues(name) {
    const id = await extension.install(userscript(name, ''));
    await extension.api('values.write', { id, changes: ['a', 'b', 'c'].map((key) => [key, '1']) });
    const stored = async () => Object.fromEntries(await extension.api('values.list', { id }));
    return { id, page: await extension.openOptions(`scripts/${id}/values`), stored };
  }

  test('Ctrl+S adds the one that is typed, and Undo asks before it overwrites a later write', async () => {
    const { id, page, stored } = await openValues('Racing');
    await page.getByLabel('Key', { exact: true }).fill('d');
    await page.getByLabel('Value, as JSON').fill('4');
    await page.keyboard.press('Control+s');
    await button(page, 'Delete d').click();
    await page.getByText('Deleted “d”.').waitFor();
    await extension.api('values.write', { id, changes: [['d', '5']] });
    const questions = refuseQuestions(page);
    await button(page, 'Undo').click();
    await expect.poll(() => questions).toEqual([expect.stringContaining('written again')]);
    expect((await stored()).d).toBe('5');
  });

  test('a double click deletes one, and that can be undone', async () => {
    const { page, stored } = await openValues('Deleting');
    await button(page, 'Delete a').dblclick({ delay: 150 });
    await page.getByText('Deleted “a”.').waitFor();
    expect(await stored()).toEqual({ b: '1', c: '1' });
    await button(page, 'Undo').click();
    await expect.poll(stored).toEqual({ a: '1', b: '1', c: '1' });
  });

  test('adding a key that is there asks, and so does leaving with an edit, which outlasts a search', async () => {
    const { page, stored } = await openValues('Adding');
    const questions = refuseQuestions(page);
    await page.getByLabel('Value of b').fill('2');
    await page.getByLabel('Search').fill('c');
    await link(page, 'History').click();
    await page.getByLabel('Search').fill('');
    expect(await page.getByLabel('Value of b').inputValue()).toBe('2');

    await page.getByLabel('Key', { exact: true }).fill('a');
    await page.getByLabel('Value, as JSON').fill('3');
    await button(page, 'Add value').click();
    expect(questions).toEqual([
      expect.stringContaining('Leave without saving'),
      expect.stringContaining('“a” has a value already'),
    ]);
    await page.keyboard.press('Control+s');
    await expect.poll(stored).toEqual({ a: '1', b: '2', c: '1' });
  });
});

test('a secret that a script returns or stores is masked until it is revealed', async () => {
  const files = withSecret(
    'telling',
    '1',
    'GM_setValue("copy", CAT_CONFIG.token); return { token: CAT_CONFIG.token }',
    '@grant GM_setValue',
  );
  const id = await extension.installSkill(files);
  await extension.api('skills.setConfig', { id, changes: { token: 'hunter2' } });
  const page = await extension.openOptions(`skills/${id}/run`);
  await extension.approved(button(page, 'Run').click());
  const result = () => page.getByRole('region', { name: 'Result' }).innerText();
  expect(JSON.parse(await result())).toEqual({ token: '••••' });
  await button(page, 'Reveal the secrets').click();
  expect(await result()).toContain('hunter2');

  await link(page, 'Values').click();
  expect(await page.getByLabel('Value of copy').inputValue()).toBe('"••••"');
  await button(page, 'Reveal copy').click();
  expect(await page.getByLabel('Value of copy').inputValue()).toBe('"hunter2"');
});

test('a double click on Revoke takes one key or one offer, after a question', async () => {
  for (const name of ['First', 'Second']) await createKey(extension, name);
  const id = await extension.installSkill(oneScript('offered', ''));
  for (const site of ['http://a.test', 'http://b.test']) await extension.api('sites.offer', { site, ids: [id] });

  for (const route of ['agents', `skills/${id}/access`]) {
    const page = await extension.openOptions(route);
    const questions = acceptQuestions(page);
    const buttons = page.getByRole('button', { name: /^Revoke/ });
    await buttons.first().dblclick({ delay: 150 });
    await expect.poll(() => buttons.count()).toBe(1);
    expect(questions).toHaveLength(1);
  }
});

test('a run from the Run panel goes on while Runs is open, and its result is there on the way back', async () => {
  const released = new Promise((resolve) =>
    extension.server.route('http://gate.test/', (_, response) => resolve(response)),
  );
  const id = await extension.installSkill(
    oneScript('long', 'return (await fetch("http://gate.test/")).text()', '@connect gate.test'),
  );
  const page = await extension.openOptions(`skills/${id}/run`);
  await extension.approved(button(page, 'Run').click());
  const response = await released;
  await link(page, 'Runs').click();
  await button(page, 'Stop long/main').waitFor();
  response.end('at last');
  await page.locator('.row', { hasText: 'long/main' }).getByText('Finished').waitFor();
  await page.goBack();
  await expect.poll(() => mainText(page)).toContain('at last');
});
