import { readFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { userscript } from '../fixtures/sources.ts';
import { grants, readReport, report, useExtension } from './support/extension.ts';

const extension = useExtension();
afterEach(() => extension.closePages());

const policies = {
  trusted: "require-trusted-types-for 'script'",
  eval: "script-src 'self'",
  sandbox: 'sandbox',
  style: "style-src 'self'; require-trusted-types-for 'script'",
};
const serve = (url, policy, html = '<!doctype html><p>Text') =>
  extension.server.serve(url, html, { 'content-security-policy': policies[policy] });
const install = (host, body, ...tags) =>
  extension.install(userscript(`On (${host})`, body, `@match http://*.${host}/*`, ...tags));
const sitesOf = async (id) => (await extension.api('userscripts.get', { id })).strictSites ?? [];
const evaluates = report("[new Function('return 1')(), GM_info.injectInto]");

/** Until the change has reached the registrations. */
async function untilState(id, host, state) {
  await expect.poll(() => sitesOf(id)).toContainEqual({ site: `*://${host}/*`, state });
  await extension.api('userscripts.allowed');
}

beforeAll(() =>
  extension.server.serve('http://cdn.test/jquery.js', readFileSync('node_modules/jquery/dist/jquery.min.js')),
);

test('a script that dies of Trusted Types runs isolated from the next load, on that site only, until it is updated', async () => {
  const body = `$('body').append('<b>added</b>'); ${report('[$("b").text(), GM_info.injectInto]')}`;
  const id = await install('types.test', body, '@require http://cdn.test/jquery.js', '@grant GM_log');
  const page = await extension.open(serve('http://types.test/', 'trusted'));
  await untilState(id, 'types.test', 'policy');
  await expect.poll(() => extension.readBadge(page)).toBe('!');

  const popup = await extension.openPopup(page);
  await popup.getByText('The security policy of types.test has stopped this script').waitFor();
  await popup.getByRole('button', { name: 'Reload the page' }).click();
  expect(await readReport(page)).toEqual(['added', 'content']);
  await expect.poll(() => extension.readBadge(page)).toBe('1');
  expect(
    await page.evaluate(() => Promise.try(() => document.body.insertAdjacentHTML('afterend', 'x')).catch(String)),
  ).toContain('TrustedHTML');
  expect(await readReport(await extension.open('http://www.types.test/'))).toEqual(['added', 'page']);

  await install('types.test', `${body} // 2`, '@require http://cdn.test/jquery.js');
  expect(await sitesOf(id)).toEqual([]);
});

test('the way back holds, though the script dies again, and Settings can turn it round', async () => {
  const id = await install('back.test', evaluates, '@inject-into auto');
  const page = await extension.open(serve('http://back.test/', 'eval'));
  await untilState(id, 'back.test', 'policy');
  await page.reload();
  expect(await readReport(page)).toEqual([1, 'content']);

  const popup = await extension.openPopup(page);
  await popup.getByText('It runs isolated on back.test').waitFor();
  await popup.getByRole('button', { name: 'Do not isolate it here' }).dblclick();
  await untilState(id, 'back.test', 'kept');
  await page.reload();
  await expect.poll(() => extension.readBadge(page)).toBe('!');
  expect(await sitesOf(id)).toEqual([{ site: '*://back.test/*', state: 'kept' }]);

  const settings = await extension.openOptions(`scripts/${id}/settings`);
  await settings.getByRole('button', { name: 'Isolate it here: *://back.test/*' }).click();
  await untilState(id, 'back.test', 'chosen');
  await page.reload();
  expect(await readReport(page)).toEqual([1, 'content']);
});

test.each([
  ['a timer', 'setTimeout(() => eval("1"), 10)', []],
  ['document-start', 'await null; eval("1")', ['@run-at document-start', '@grant GM_log']],
])('an error in %s counts too', async (name, body, tags) => {
  const host = `${name.replace(' ', '-')}.test`;
  const id = await install(host, body, ...tags);
  await extension.open(serve(`http://${host}/`, 'eval'));
  await untilState(id, host, 'policy');
});

test('a violation that is caught, another error, and the page’s own do not count', async () => {
  extension.server.serve('http://calm.test/page.js', 'function fail() { eval("1"); } setTimeout(fail);');
  const body = `try { new Function(''); } catch {} setTimeout(fail); setTimeout(() => fail()); setTimeout(() => { ${report('1')} null.x; }, 50);`;
  const id = await install('calm.test', body);
  const page = await extension.open(serve('http://calm.test/', 'eval', '<script src=page.js></script>'));
  await readReport(page);
  await expect.poll(() => extension.readBadge(page)).toBe('1');
  expect(await sitesOf(id)).toEqual([]);
});

test.each([
  ['asks', evaluates, ['@inject-into page']],
  ['unsafe', `unsafeWindow.x = 1; ${evaluates}`, []],
  ['late', `onclick = () => { ${evaluates} };`, []],
])('for the script that is "%s", the popup only offers isolation', async (name, body, tags) => {
  const host = `${name}.test`;
  const id = await install(host, body, ...tags);
  const page = await extension.open(serve(`http://${host}/`, 'eval'));
  if (name === 'late') await page.waitForTimeout(5200).then(() => page.click('p'));
  await expect.poll(() => extension.readBadge(page)).toBe('!');
  expect(await sitesOf(id)).toEqual([]);

  await (await extension.openPopup(page)).getByRole('button', { name: 'Isolate it here' }).click();
  await untilState(id, host, 'chosen');
  await page.reload();
  await expect.poll(() => extension.readBadge(page)).toBe('1');
  await page.click('p');
  expect(await readReport(page)).toEqual([1, 'content']);
});

test('on a sandboxed page it runs isolated from the next load, and on the site’s other pages once, as before', async () => {
  const body = `GM_setValue('runs', GM_getValue('runs', 0) + 1); ${report('[GM_getValue("runs"), GM_info.injectInto]')}`;
  const id = await install('raw.test', body, ...grants('GM_getValue', 'GM_setValue'));
  const asker = await extension.install(userscript('Asker', '', '@match http://raw.test/*', '@inject-into page'));
  extension.server.serve('http://raw.test/a.txt', 'Text', {
    'content-type': 'text/plain',
    'content-security-policy': 'sandbox',
  });
  const page = await extension.open('http://raw.test/a.txt');
  await untilState(id, 'raw.test', 'sandbox');
  await page.reload();
  expect(await readReport(page)).toEqual([1, 'content']);
  await expect.poll(() => extension.readBadge(page)).toBe('!');
  await (await extension.openPopup(page)).getByText('This page of raw.test allows no scripts').waitFor();
  expect(await sitesOf(asker)).toEqual([]);
  expect(await readReport(await extension.open('http://raw.test/'))).toEqual([2, 'page']);
});

test('Settings chooses the world, which outlasts an update, and the page’s is then kept to', async () => {
  const id = await install('choice.test', evaluates, '@inject-into content');
  const settings = await extension.openOptions(`scripts/${id}/settings`);
  await settings.getByRole('combobox', { name: 'World' }).selectOption('page');
  await settings.getByRole('button', { name: 'Save' }).click();
  await settings.getByText('Saved').waitFor();
  await install('choice.test', `${evaluates} // 2`, '@inject-into content');
  expect(await readReport(await extension.open('http://choice.test/'))).toEqual([1, 'page']);
  const page = await extension.open(serve('http://choice.test/strict', 'eval'));
  await expect.poll(() => extension.readBadge(page)).toBe('!');
  expect(await sitesOf(id)).toEqual([]);
});

test('a style can be changed and moved under a strict policy, and a response parsed', async () => {
  const body = `
    const width = () => getComputedStyle(document.querySelector('p')).width;
    const until = async (px) => { while (width() !== px) await new Promise(requestAnimationFrame); return px; };
    const style = GM_addStyle('p { width: 1px }');
    const seen = [];
    style.textContent = 'p { width: 2px }'; seen.push(width());
    style.innerHTML += 'p { width: 3px }'; seen.push(width());
    style.append('p { width: 4px }'); seen.push(await until('4px'));
    document.body.append(style); seen.push(await until('4px'));
    const { response } = await GM.xmlHttpRequest({ url: '/', responseType: 'document' });
    ${report('[...seen, response.querySelector("p").textContent]')}`;
  await install('style.test', body, ...grants('GM_addStyle', 'GM_xmlhttpRequest'));
  expect(await readReport(await extension.open(serve('http://style.test/', 'style')))).toEqual([
    '2px',
    '3px',
    '4px',
    '4px',
    'Text',
  ]);
});

test('an isolated script finds no custom elements, rather than a null that libraries trip over', async () => {
  await install(
    'elements.test',
    report('[typeof customElements, typeof window.customElements]'),
    '@inject-into content',
    '@grant GM_log',
  );
  const page = await extension.open('http://elements.test/');
  expect([await readReport(page), await page.evaluate('typeof customElements')]).toEqual([
    ['undefined', 'undefined'],
    'object',
  ]);
});

test('choosing the page’s world ends the isolation that came by itself', async () => {
  const id = await install('chosen.test', evaluates);
  await extension.open(serve('http://chosen.test/', 'eval'));
  await untilState(id, 'chosen.test', 'policy');
  await extension.api('userscripts.changeSettings', { id, change: { set: { world: 'page' }, lists: [] } });
  expect(await readReport(await extension.open('http://chosen.test/lax'))).toEqual([1, 'page']);
});
