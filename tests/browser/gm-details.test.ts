import { afterEach, beforeAll, expect, test } from 'vitest';
import { userscriptGrants } from '../../src/core/grants.ts';
import { userscript } from '../fixtures/sources.ts';
import { grants, readReport, report, useExtension } from './support/extension.ts';

const extension = useExtension();
beforeAll(async () => {
  const tags = [
    '@supportURL http://help.test/',
    '@name:zh-CN 全部',
    '@antifeature ads Has ads',
    '@resource dot data:text/plain,dot',
  ];
  await extension.installProbe('all', ...tags, ...grants(...userscriptGrants));
});
afterEach(() => extension.closePages());

const inScript = async (action, argument) => (await extension.openProbe('all')).run(action, argument);

test('GM_info has the fields that the other managers document', async () => {
  expect(await inScript(() => JSON.parse(JSON.stringify(GM_info)))).toMatchObject({
    ...{ isIncognito: false, sandboxMode: 'raw', scriptUpdateURL: 'http://scripts.test/1.user.js' },
    platform: { browserName: expect.stringMatching(/chrom/i), browserVersion: expect.stringMatching(/^\d+/) },
    userAgentData: { mobile: false, brands: expect.any(Array) },
    script: {
      ...{
        supportURL: 'http://help.test/',
        name_i18n: { zh_CN: '全部' },
        antifeatures: { ads: { default: 'Has ads' } },
      },
      options: {
        check_for_updates: true,
        run_at: 'document-idle',
        override: { orig_matches: ['http://all.test/*'], use_excludes: [], merge_matches: true },
      },
    },
  });
});

test('GM_addElement takes handlers, switches and properties', async () => {
  extension.server.serve('http://all.test/a.svg', '<svg xmlns="http://www.w3.org/2000/svg"/>', {
    'content-type': 'image/svg+xml',
  });
  const seen = await inScript(async () => {
    const { target } = await new Promise((onload) => GM_addElement('img', { src: '/a.svg', onload }));
    const box = GM_addElement('input', {
      type: 'checkbox',
      checked: true,
      disabled: false,
      'aria-hidden': false,
      className: 'a',
      title: undefined,
    });
    return [target.outerHTML, box.outerHTML, box.checked];
  });
  expect(seen).toEqual(['<img src="/a.svg">', '<input type="checkbox" aria-hidden="false" class="a">', true]);
});

test('a resource can have a blob: address', async () => {
  const seen = await inScript(async () => {
    const url = GM_getResourceURL('dot', true);
    return [url.slice(0, 5), await (await fetch(url)).text(), await GM.getResourceURL('dot')];
  });
  expect(seen).toEqual(['blob:', 'dot', 'data:text/plain;base64,ZG90']);
});

test('a caption is one entry, which runs once in each frame, unless its ids differ', async () => {
  const body = `
    const hear = (n) => () => (document.title += n);
    for (const n of [1, 2, 3]) GM_registerMenuCommand('Go', hear(n));
    for (const id of ['a', 'b']) GM_registerMenuCommand('Named', hear(id), { id });
    GM_registerMenuCommand('Gone', hear('x'));
    GM_unregisterMenuCommand('Gone');
    ${report('1')}`;
  await extension.install(
    userscript(
      'Menus',
      body,
      '@match http://*.menu.test/*',
      ...grants('GM_registerMenuCommand', 'GM_unregisterMenuCommand'),
    ),
  );
  const page = await extension.open(
    extension.server.serve('http://menu.test/', '<title>Top</title><iframe src="http://www.menu.test/"></iframe>'),
  );
  await Promise.all(page.frames().map(readReport));
  await expect
    .poll(async () => {
      const [{ id: tabId }] = await extension.evaluate(() => chrome.tabs.query({ url: 'http://menu.test/' }));
      return (await extension.api('tab.describe', { tabId }))[0].commands.map(
        ({ text, targets }) => `${text} ${targets.length}`,
      );
    })
    .toEqual(['Go 2', 'Named 2', 'Named 2']);
  await (await extension.openPopup(page)).getByRole('button', { name: 'Go', exact: true }).click();
  await expect.poll(() => Promise.all(page.frames().map((frame) => frame.title()))).toEqual(['Top3', 'Page3']);
});

test('a download is named as a browser would name it, and needs an address', async () => {
  const dispositions = {
    'a%20b.pdf': '',
    1: `attachment; filename="plain.txt"; filename*=UTF-8''%E6%8A%A5%E5%91%8A.txt`,
    2: 'attachment; filename="x; y.txt"',
    3: `attachment; filename=${Buffer.from('größe.txt').toString('latin1')}`,
    4: 'attachment; filename="../up/here.txt"',
    '100%.txt': 'attachment',
  };
  const { run } = await extension.openProbe('all');
  const worker = extension.context.serviceWorkers()[0];
  // Playwright renames every download, so the name is read on its way to the browser.
  await worker.evaluate(() => {
    const { download } = chrome.downloads;
    self.asked = [];
    chrome.downloads.download = (options) => asked.push(options.filename) && download(options);
  });
  for (const [path, header] of Object.entries(dispositions))
    await run(
      (url) => GM.download(url),
      extension.server.serve(`http://all.test/${path}`, 'x', { 'content-disposition': header }),
    );
  expect(await worker.evaluate(() => asked)).toEqual([
    '报告.txt',
    'x; y.txt',
    'größe.txt',
    '_up_here.txt',
    'a b.pdf',
    '100%.txt',
  ]);
  expect(await run(() => GM.download({ url: '' }).catch(({ details }) => details))).toBe('The download has no url.');
});

test('GM_openInTab hands another program’s address to the browser, and none of the browser’s own', async () => {
  const { page, run } = await extension.openProbe('all');
  const refusals = [];
  page.on('console', (line) => refusals.push(line.text()));
  const inner = ['chrome://settings/', 'view-source:http://all.test/', 'javascript:1', 'file:///'];
  const created = extension.evaluate(() => new Promise((resolve) => chrome.tabs.onCreated.addListener(resolve)));
  await run((inner) => [...inner, 'obsidian://open?vault=a'].forEach((url) => void GM_openInTab(url)), inner);
  expect((await created).pendingUrl).toBe('obsidian://open?vault=a');
  expect(refusals).toEqual(inner.map((url) => `GM_openInTab failed: A script cannot open ${url}.`));
});

test('a notification opens its url unless that is prevented, also once its page has gone, and a tag spans tabs', async () => {
  const shown = () => extension.evaluate(async () => Object.keys(await chrome.notifications.getAll()));
  const opened = () =>
    extension.context
      .pages()
      .map((page) => page.url())
      .filter((url) => url.includes('/to-'));
  async function click() {
    await expect.poll(shown).toHaveLength(1);
    // No tool can click the system's notification.
    await extension.context
      .serviceWorkers()[0]
      .evaluate((id) => chrome.notifications.onClicked.dispatch(id), (await shown())[0]);
    await expect.poll(shown).toEqual([]);
  }
  const [first, second] = [await extension.openProbe('all'), await extension.openProbe('all')];
  await first.run(
    () => void GM_notification({ text: 'a', url: '/to-nowhere', onclick: (event) => event.preventDefault() }),
  );
  await click();
  await first.run(
    () =>
      void GM_notification({
        text: 'b',
        url: '/to-b',
        onclick() {
          window.text = this.text;
        },
      }),
  );
  await click();
  await expect.poll(opened).toEqual(['http://all.test/to-b']);
  expect(await first.run(() => text)).toBe('b');

  await first.run(() => {
    window.replaced = GM.notification({ text: 'c', tag: 't' });
  });
  await expect.poll(shown).toHaveLength(1);
  await second.run(() => void GM_notification({ text: 'd', tag: 't', url: '/to-d', onclick() {} }));
  expect(await first.run(() => replaced)).toBe(false);
  await expect.poll(shown).toHaveLength(1);
  await second.page.close();
  await click();
  await expect.poll(opened).toEqual(['http://all.test/to-b', 'http://all.test/to-d']);

  await first.run(() => GM.notification({ highlight: true }));
  await expect
    .poll(() => extension.evaluate(async () => (await chrome.tabs.query({ active: true }))[0].url))
    .toBe('http://all.test/');
});
