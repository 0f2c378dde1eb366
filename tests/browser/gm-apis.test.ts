import { readFileSync } from 'node:fs';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { userscriptGrants } from '../../src/core/grants.ts';
import { userscript } from '../fixtures/sources.ts';
import { grants, readReport, report, useExtension } from './support/extension.ts';

const extension = useExtension({ args: ['--unsafely-treat-insecure-origin-as-secure=http://all.test'] });
beforeAll(async () => {
  await extension.installProbe('all', ...grants(...userscriptGrants));
  await extension.installProbe('few', '@grant GM.log');
  await extension.installProbe('none', '@grant none');
});
afterEach(() => extension.closePages());

/** Keeps the stored values locked until the page has loaded, so that the scripts that wait for them are late. */
async function openBeforeValues(url) {
  await extension.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const db = await result(indexedDB.open('skillmonkey'));
    const table = db.transaction('storedValues', 'readwrite').objectStore('storedValues');
    const hold = () => window.isHolding && result(table.count()).then(hold);
    window.isHolding = true;
    await result(table.count());
    hold();
  });
  return extension.open(url).finally(() => extension.evaluate('window.isHolding = false'));
}

const gmNames = userscriptGrants.filter((grant) => grant.startsWith('GM_'));
const namesIn = async (probe) =>
  (await extension.openProbe(probe)).run(
    `() => [[${gmNames.map((name) => `typeof ${name} !== 'undefined' && '${name}'`)}].filter(Boolean), Object.keys(GM)]`,
  );

test('each API is there in both spellings under its grant, and only then', async () => {
  const promised = gmNames.map((name) => name.slice(3).replace('xmlhttp', 'xmlHttp').replace('URL', 'Url'));
  expect(await namesIn('all')).toEqual([gmNames, ['info', ...promised]]);
  expect(await namesIn('few')).toEqual([['GM_log'], ['info', 'log']]);
  expect(await namesIn('none')).toEqual([[], ['info']]);
});

describe('a granted script’s window', () => {
  test('reads through to the page, and keeps its own writes', async () => {
    const { page, run } = await extension.openProbe('few');
    await page.evaluate(() => Object.assign(window, { shared: 1, later: 2 }));
    const seen = await run(() => {
      window.mine = 3;
      window.shared = 4;
      return [
        window.later,
        later,
        mine,
        shared,
        unsafeWindow.shared,
        'mine' in unsafeWindow,
        window === self && window === top && window === globalThis,
        window === unsafeWindow,
      ];
    });
    expect(seen).toEqual([2, 2, 3, 4, 1, false, true, false]);
    expect(await (await extension.openProbe('none')).run(() => window === unsafeWindow)).toBe(true);
  });

  test('works with the browser’s functions, handlers and navigation', async () => {
    const { page, run } = await extension.openProbe('few');
    await page.evaluate(() => Object.assign(window, { heard: [], onhashchange: () => heard.push('page') }));
    const seen = await run(async () => {
      await new Promise((done) => window.setTimeout(done));
      window.onhashchange = () => heard.push('script');
      window.location = '#moved';
      await new Promise((done) => addEventListener('hashchange', done));
      return [
        heard,
        window.getComputedStyle(document.body).display,
        window instanceof Window,
        Object.keys(window).includes('heard'),
        String(window),
        Object.hasOwn(window, 'heard'),
      ];
    });
    expect(seen).toEqual([['page', 'script'], 'block', true, true, '[object Window]', true]);
  });

  test('gets a load event that was over before the script could start', async () => {
    const body = `addEventListener('load', () => { ${report('"loaded"')} });`;
    await extension.install(userscript('Late', body, '@match http://late.test/*', '@grant GM_getValue'));
    expect(await readReport(await openBeforeValues('http://late.test/'))).toBe('loaded');
  });

  test('gets DOMContentLoaded on the document too, and leaves the document as it was', async () => {
    const body = `document.addEventListener('DOMContentLoaded', () => { ${report('Object.keys(document)')} });`;
    await extension.install(
      userscript('Body', body, '@match http://body.test/*', '@run-at document-body', '@grant GM_getValue'),
    );
    expect(await readReport(await openBeforeValues('http://body.test/'))).toEqual(['location']);
  });

  test('works on a page that wraps the browser’s functions', async () => {
    const { page, run } = await extension.openProbe('few');
    await page.evaluate(
      `for (const name of ['setTimeout', 'fetch']) { const native = window[name]; window[name] = function () { return native.apply(this, arguments) } }`,
    );
    expect(await run(async () => (await new Promise(setTimeout)) ?? (await window.fetch('/')).status)).toBe(200);
  });

  test('takes the real JSZip, on a page with module loaders of its own', async () => {
    extension.server.serve(
      'http://amd.test/',
      '<script>function define() {} define.amd = {}; var module = { exports: {} }, exports = {}</script>',
    );
    const strict = extension.server.serve('http://cdn.test/strict.js', '"use strict";');
    const jszip = extension.server.serve(
      'http://cdn.test/jszip.js',
      readFileSync('node_modules/jszip/dist/jszip.min.js'),
    );
    const body = `sloppy = await new JSZip().file('a', 'x'.repeat(1e5)).generateAsync({ type: 'blob' }); ${report('[sloppy.type, typeof unsafeWindow.JSZip]')}`;
    await extension.install(
      userscript('Zip', body, '@match http://amd.test/*', `@require ${strict}`, `@require ${jszip}`, '@grant GM_log'),
    );
    expect(await readReport(await extension.open('http://amd.test/'))).toEqual(['application/zip', 'undefined']);
  });

  test('keeps the granted API in a script with fallbacks for it, or a constant of the same name', async () => {
    const body = `
      if (typeof GM_getValue === 'undefined') { function GM_getValue() { return 'fallback'; } }
      var GM = GM || {};
      const GM_info = 'mine';
      ${report(`[GM_getValue('none', 'real'), typeof GM['get' + 'Value'], GM_info]`)}`;
    await extension.install(userscript('Shims', body, '@match http://shims.test/*', '@grant GM_getValue'));
    expect(await readReport(await extension.open('http://shims.test/'))).toEqual(['real', 'function', 'mine']);
  });

  test('has the API on it for a script that looks there', async () => {
    await extension.install(
      userscript(
        'Old',
        report('[typeof window.GM_log, typeof unsafeWindow.GM_log]'),
        '@match http://old.test/*',
        '@grant GM_log',
      ),
    );
    expect(await readReport(await extension.open('http://old.test/'))).toEqual(['function', 'undefined']);
  });

  test('hears of address changes with window.onurlchange', async () => {
    const { page, run } = await extension.openProbe('all');
    const initial = await run(() => {
      const before = window.onurlchange;
      window.urls = [];
      window.onurlchange = ({ url }) => urls.push(`handler ${url}`);
      window.addEventListener('urlchange', ({ url }) => urls.push(`listener ${url}`));
      return before;
    });
    await page.evaluate(() => history.pushState(null, '', '/next'));
    expect([initial, await run(() => urls)]).toEqual([
      null,
      ['handler http://all.test/next', 'listener http://all.test/next'],
    ]);
    expect(await (await extension.openProbe('few')).run(() => 'onurlchange' in window)).toBe(false);
  });
});

test.each([
  ['page', 'body', ['parsed', 'parsed', 'load', 'onload']],
  ['content', 'end', ['parsed', 'parsed', 'load', 'onload']],
  ['page', 'idle', ['load', 'onload']],
])(
  'a script without grants (%s world, at %s) gets the load events that passed while it waited behind another',
  async (world, moment, expected) => {
    const tags = [`@match http://held-${moment}.test/*`, `@run-at document-${moment}`];
    const body = `
      const heard = [];
      document.addEventListener('DOMContentLoaded', () => heard.push('parsed'));
      window.addEventListener('DOMContentLoaded', () => heard.push('parsed'));
      addEventListener('load', () => heard.push('load'));
      window.onload = () => {
        heard.push('onload');
        ${report("[heard, [window, document].map((target) => Object.hasOwn(target, 'addEventListener'))]")}
      };`;
    await extension.install(userscript(`Reader ${moment}`, '', ...tags, '@grant GM_getValue'));
    await extension.install(userscript(`Held ${moment}`, body, ...tags, '@grant none', `@inject-into ${world}`));
    expect(await readReport(await openBeforeValues(`http://held-${moment}.test/`))).toEqual([expected, [false, false]]);
  },
);

test.each(['page', 'content'])(
  'in the %s world, everything works under a strict CSP and Trusted Types',
  async (world) => {
    const url = extension.server.serve(`http://strict.test/${world}`, '<p>Text</p><div></div>', {
      'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    });
    const body = `
    const style = GM_addStyle('p { color: rgb(1, 2, 3) }');
    await GM.setValue('n', 1);
    const { status } = await GM.xmlHttpRequest({ url: location.href });
    const shadow = document.querySelector('div').attachShadow({ mode: 'closed' });
    const bold = GM_addElement(shadow, 'b', { id: 'x', textContent: '<i>' });
    GM_addElement('script', { textContent: 'document.title = typeof chrome.runtime + " ran"; window.inPage = true' });
    ${report(`[style.localName, getComputedStyle(document.querySelector('p')).color, GM_getValue('n'), status, shadow.innerHTML, bold.parentNode === shadow, document.title]`)}`;
    const tags = [
      `@match ${url}`,
      `@inject-into ${world}`,
      '@run-at document-start',
      ...grants('GM_addStyle', 'GM_addElement', 'GM_setValue', 'GM_getValue', 'GM_xmlhttpRequest'),
    ];
    await extension.install(userscript(`Strict ${world}`, body, ...tags));
    const page = await extension.open(url);
    expect(await readReport(page)).toEqual([
      'style',
      'rgb(1, 2, 3)',
      1,
      200,
      '<b id="x">&lt;i&gt;</b>',
      true,
      'undefined ran',
    ]);
    expect(await page.evaluate(() => window.inPage)).toBe(true);
  },
);

test('GM_openInTab gives a tab that can be closed and says so, also after a restart', async () => {
  const { run } = await extension.openProbe('all');
  const openTab = async () => {
    const opened = extension.context.waitForEvent('page');
    await run(() => {
      window.tab = GM_openInTab('/opened', { active: false });
      window.closings = 0;
      tab.onclose = () => closings++;
    });
    return opened;
  };

  const first = await openTab();
  await first.waitForURL('http://all.test/opened');
  await run(() => tab.close());
  await expect.poll(() => run(() => [tab.closed, closings])).toEqual([true, 1]);

  const second = await openTab();
  await second.waitForTimeout(400);
  await extension.stopServiceWorker();
  await second.close();
  await expect.poll(() => run(() => [tab.closed, closings])).toEqual([true, 1]);
});

test('window.focus and window.close act on the tab', async () => {
  const { page, run } = await extension.openProbe('all');
  await extension.open('http://few.test/');
  await run(() => window.focus());
  await expect
    .poll(() =>
      extension.context.serviceWorkers()[0].evaluate(async () => (await chrome.tabs.query({ active: true }))[0].url),
    )
    .toBe('http://all.test/');
  await Promise.all([page.waitForEvent('close'), run(() => void setTimeout(() => window.close()))]);
});

test('tab data lasts across loads, and is each tab’s own', async () => {
  const [first, second] = [await extension.openProbe('all'), await extension.openProbe('all')];
  await first.run(() => GM.saveTab({ n: 1 }));
  await first.page.reload();
  await extension.stopServiceWorker();
  expect(await first.run(() => new Promise(GM_getTab))).toEqual({ n: 1 });
  expect(await second.run(async () => [await GM.getTab(), Object.values(await GM.getTabs())])).toEqual([
    {},
    [{ n: 1 }],
  ]);
  await first.page.close();
  expect(await second.run(() => GM.getTabs())).toEqual({});
});

test('GM_setClipboard writes text and HTML', async () => {
  await extension.context.grantPermissions(['clipboard-read']);
  const { run } = await extension.openProbe('all');
  const copied = await run(async () => {
    await GM.setClipboard('plain 茶');
    const text = await navigator.clipboard.readText();
    await new Promise((done) => GM_setClipboard('<b>rich</b>', 'html', done));
    return [text, (await navigator.clipboard.read())[0].types];
  });
  expect(copied).toEqual(['plain 茶', ['text/html']]);
});

test('a notification shows, and tells its script of a click or its end', async () => {
  const { run } = await extension.openProbe('all');
  const shown = () => extension.evaluate(async () => Object.keys(await chrome.notifications.getAll()));
  await run(() => {
    window.heard = [];
    GM_notification({
      text: 'Hello',
      image: 'data:,broken',
      onclick: () => heard.push('click'),
      ondone: () => heard.push('done'),
    });
  });
  await expect.poll(shown).toHaveLength(1);
  // No tool can click the system's notification.
  await extension.context
    .serviceWorkers()[0]
    .evaluate((id) => chrome.notifications.onClicked.dispatch(id), (await shown())[0]);
  await expect.poll(() => run(() => heard)).toEqual(['click', 'done']);

  expect(await run(() => GM.notification({ text: 'Brief', timeout: 200 }))).toBe(false);
  await expect.poll(shown).toEqual([]);
});

test('GM_log writes to the console', async () => {
  const { page, run } = await extension.openProbe('few');
  const [message] = await Promise.all([page.waitForEvent('console'), run(() => GM_log('one', 2))]);
  expect(message.text()).toBe('one 2');
});
