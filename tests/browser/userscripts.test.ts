import { afterEach, describe, expect, test } from 'vitest';
import { scriptApis } from '../../src/core/api/script-apis.ts';
import cases from '../fixtures/cases/userscripts.json';
import { userscript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension();
afterEach(() =>
  Promise.all(
    extension.context
      .pages()
      .slice(1)
      .map((page) => page.close()),
  ),
);

const report = (expression) => `document.documentElement.dataset.report = JSON.stringify(${expression});`;
async function readReport(url) {
  const page = await extension.open(url);
  return JSON.parse(await page.locator('html[data-report]').getAttribute('data-report'));
}

test('a script runs in the page’s world, with GM_info, await and return', async () => {
  extension.server.serve('http://basic.test/', '<script>var fromPage = 1</script>');
  const body = `await null; ${report('[fromPage, GM_info.script.name, GM_info.script.version, GM_info.scriptHandler, GM_info.scriptMetaStr]')} return;`;
  const code = userscript('Basic "one"', body, '@version 1.5', '@match http://basic.test/*');
  await extension.install(code);
  expect(await readReport('http://basic.test/')).toEqual([
    1,
    'Basic "one"',
    '1.5',
    'Skillmonkey',
    code.replace(`\n${body}`, ''),
  ]);
});

test('each @run-at has its moment', async () => {
  extension.server.serve(
    'http://timing.test/',
    '<head><script>log.push("page")</script></head><body><p>Text</p></body>',
  );
  for (const moment of ['idle', 'end', 'body', 'start']) {
    const body = `(window.log ??= []).push('${moment} ' + [Boolean(document.body), document.readyState === 'loading'])`;
    await extension.install(userscript(moment, body, '@match http://timing.test/*', `@run-at document-${moment}`));
  }
  const page = await extension.open('http://timing.test/');
  await expect
    .poll(() => page.evaluate(() => log))
    .toEqual(['start false,true', 'page', expect.stringMatching(/^body true/), 'end true,false', 'idle true,false']);
});

test('installing the same name again updates the script, and keeps the earlier version', async () => {
  for (const version of [1, 2])
    await extension.install(userscript('Twice', report(version), '@match http://twice.test/*'));
  expect(await readReport('http://twice.test/')).toBe(2);
  expect((await extension.readTable('userscriptVersions')).filter(({ code }) => code.includes('Twice'))).toHaveLength(
    2,
  );
});

test('a script that throws has its true line, and stops no other', async () => {
  await extension.install(userscript('Broken', 'null.x', '@match http://mixed.test/*'));
  await extension.install(userscript('Sound', report('"ran"'), '@match http://mixed.test/*'));
  const error = extension.context.waitForEvent('weberror');
  expect(await readReport('http://mixed.test/')).toBe('ran');
  expect((await error).error().stack).toContain('Broken.user.js:5');
});

describe('the skills grant', () => {
  test('without it there is no CAT, and with it the page still sees none', async () => {
    await extension.install(
      userscript('Ungranted', report('typeof CAT'), '@match http://granted.test/*', '@grant GM_log'),
    );
    await extension.driver('granted');
    expect(await readReport('http://granted.test/')).toBe('undefined');
    const page = await extension.open('http://granted.test/');
    expect(await page.evaluate(() => [typeof CAT, typeof GM_info, typeof chrome.runtime])).toEqual([
      'undefined',
      'undefined',
      'undefined',
    ]);
  });

  test('the service worker refuses an ungranted script, a forged token and a foreign page', async () => {
    await extension.install(userscript('Modest', '', '@match http://raw.test/*'));
    await extension.driver('elsewhere');
    const tokens = Object.fromEntries(
      (await extension.readTable('userscripts')).map(({ metadata, token }) => [metadata.name, token]),
    );
    const attempts = [
      ...Object.keys(scriptApis).map((name) => [tokens.Modest, name]),
      ['forged', 'skills.list'],
      [tokens.elsewhere, 'skills.list'],
      [tokens.Modest, 'userscripts.list'],
    ];
    const body = `
      const attempt = ([token, name]) => new Promise((resolve) => {
        const port = chrome.runtime.connect({ name: token });
        port.onMessage.addListener(({ error }) => resolve(error?.code + ': ' + error?.message));
        port.postMessage({ id: 1, name, input: undefined });
      });
      ${report(`await Promise.all(${JSON.stringify(attempts)}.map(attempt))`)}`;
    await extension.install(userscript('Raw', body, '@match http://raw.test/*', '@grant CAT.agent.skills'));
    expect(await readReport('http://raw.test/')).toEqual([
      ...Object.values(scriptApis).map(
        ({ grant }) => `not_granted: Add "// @grant ${grant}" to the header of "Modest".`,
      ),
      'not_granted: This userscript is not installed.',
      'not_granted: The userscript "elsewhere" does not run on this page.',
      'not_found: There is no API "userscripts.list".',
    ]);
  });

  test('a script that is switched off loses it in open tabs', async () => {
    const skills = await extension.driver('revoked');
    expect(await skills.list()).toEqual([]);
    await (await extension.openOptions('scripts')).getByRole('switch', { name: 'revoked' }).uncheck();
    await expect.poll(async () => (await failure(skills.list())).code).toBe('disabled');
  });

  test('twelve scripts on one page all have it, though the browser gives ten worlds', async () => {
    const body = 'await CAT.agent.skills.list(); document.body.append(document.createElement("hr"));';
    for (let n = 0; n < 12; n++)
      await extension.install(userscript(`Many ${n}`, body, '@match http://many.test/*', '@grant CAT.agent.skills'));
    const page = await extension.open('http://many.test/');
    await expect.poll(() => page.locator('hr').count()).toBe(12);
  });
});

describe('by real navigation', () => {
  test.each(cases)('$id: $about', async ({ id, header, url, runs }) => {
    await extension.install(`${header}\n(window.ran ??= []).push('${id}');`);
    // Registered last, so once it has run every other script has had its turn.
    await extension.install(userscript('Last', `window.done = '${id}'`, '@match *://*/*'));
    const page = await extension.open(url);
    await page.waitForFunction((id) => window.done === id, id);
    expect(await page.evaluate((id) => window.ran?.includes(id) ?? false, id)).toBe(runs);
  });
});
