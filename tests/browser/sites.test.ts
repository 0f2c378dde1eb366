import { beforeAll, expect, test } from 'vitest';
import { useExtension } from './support/extension.ts';
import { acceptQuestions, button, oneScript } from './support/skills.ts';

// Sites need no userscript, and so not the browser's switch for them.
const extension = useExtension({ allowed: false });
const ids = {};
beforeAll(async () => {
  ids.double = await extension.installSkill(oneScript('double', 'return [args.n * 2, new Date(0)]', '@param n number'));
  ids.granted = await extension.installSkill(oneScript('granted', 'return "ran"', '@grant GM_setClipboard'));
  await extension.installSkill(oneScript('private', 'return 1'));
});

const apiOf = async (url) =>
  (await extension.open(url)).evaluate(() => (globalThis.CAT ? Object.keys(CAT.agent.skills) : 'none'));
const call = (page, ...args) =>
  page.evaluate((args) => CAT.agent.skills.call(...args).catch(({ code, message }) => `${code}: ${message}`), args);

test('only the pages of the chosen origin get list and call, for the chosen skills', async () => {
  expect(await apiOf('http://shop.test/')).toBe('none');
  const options = await extension.openOptions('skills');
  for (const name of ['double', 'granted']) await options.getByLabel(`Select ${name}`).check();
  await button(options, 'Offer to a site').click();
  await options.getByRole('textbox', { name: 'Site' }).fill('http://shop.test/any/page');
  await button(options, 'Offer').click();
  await options.getByRole('dialog').waitFor({ state: 'detached' });

  expect(await apiOf('http://shop.test/cart')).toEqual(['list', 'call']);
  for (const other of ['http://other.test/', 'http://sub.shop.test/', 'https://shop.test/'])
    expect(await apiOf(other)).toBe('none');

  const page = await extension.open('http://shop.test/');
  expect(await page.evaluate(async () => (await CAT.agent.skills.list()).map(({ name }) => name))).toEqual([
    'double',
    'granted',
  ]);
  expect(await call(page, 'double', 'main', { n: 21 })).toEqual([42, new Date(0)]);
  expect(await call(page, 'private', 'main')).toBe((await call(page, 'absent', 'main')).replace('absent', 'private'));
});

test('a port is part of the origin', async () => {
  await extension.api('sites.offer', { site: 'http://127.0.0.1:1', ids: [ids.double] });
  expect(await apiOf(`http://127.0.0.1:${extension.server.port}/`)).toBe('none');
  await extension.api('sites.offer', { site: `127.0.0.1:${extension.server.port}`, ids: [ids.double] });
  expect(await apiOf(`http://127.0.0.1:${extension.server.port}/`)).toEqual(['list', 'call']);
});

test('a site reaches no other API by forging the events', async () => {
  const page = await extension.open('http://shop.test/');
  const codes = await page.evaluate(async () => {
    const codes = [];
    for (const name of ['skills.get', 'skills.install', 'sites.offer', 'backup.readIndex']) {
      const reply = new Promise((resolve) => addEventListener('skillmonkey-reply', resolve, { once: true }));
      dispatchEvent(new CustomEvent('skillmonkey-request', { detail: { id: 1, name, input: { name: 'private' } } }));
      codes.push((await reply).detail.error.code);
    }
    return codes;
  });
  expect(codes).toEqual(Array(4).fill('not_found'));
});

test('what needs approval asks, naming the site, and calls go on after a restart', async () => {
  const page = await extension.open('http://shop.test/');
  const refused = call(page, 'granted', 'main');
  expect(await extension.answer('Deny')).toMatch(/Site\s+http:\/\/shop.test\s+Skill\s+granted/);
  expect(await refused).toMatch(/^denied/);

  await extension.stopServiceWorker();
  await expect.poll(() => call(page, 'double', 'main', { n: 1 })).toEqual([2, new Date(0)]);
});

test('revoking acts on open pages, and the API goes and comes back with the last offered skill', async () => {
  const page = await extension.open('http://shop.test/');
  const options = await extension.openOptions(`skills/${ids.double}/access`);
  const revoke = options.getByRole('button', { name: 'Revoke: Site: http://shop.test' });
  acceptQuestions(options);
  await revoke.click();
  await revoke.waitFor({ state: 'detached' });
  expect(await call(page, 'double', 'main')).toMatch(/^not_found/);

  await extension.api('skills.remove', { ids: [ids.granted] });
  await expect.poll(() => apiOf('http://shop.test/')).toBe('none');
  await extension.api('trash.restore', { ids: [ids.granted] });
  await expect.poll(() => apiOf('http://shop.test/')).toEqual(['list', 'call']);
});
