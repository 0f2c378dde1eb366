import { afterEach, beforeAll, expect, test } from 'vitest';
import { userscript } from '../fixtures/sources.ts';
import { grants, readReport, report, useExtension } from './support/extension.ts';

const extension = useExtension();
const valueGrants = grants(
  ...['getValue', 'setValue', 'deleteValue', 'listValues', 'getValues', 'setValues', 'deleteValues'].map(
    (name) => `GM_${name}`,
  ),
  ...['GM.addValueChangeListener', 'GM.removeValueChangeListener'],
);
beforeAll(async () => {
  for (const name of ['store', 'other']) await extension.installProbe(name, ...valueGrants);
});
afterEach(() => extension.closePages());

test('values are JSON, reads are copies, and each script has its own', async () => {
  const { run } = await extension.openProbe('store');
  const seen = await run(async () => {
    GM_setValue('object', { list: [1, null, undefined], when: new Date(0), skipped: undefined });
    GM_getValue('object').list.push('not stored');
    await GM.setValue('__proto__', false);
    GM_setValue('gone', 1);
    GM_deleteValue('gone');
    return [
      GM_getValue('object'),
      await GM.getValue('__proto__', 'fallback'),
      GM_getValue('gone', 'fallback'),
      GM_getValue('toString'),
      await GM.listValues(),
    ];
  });
  expect(seen).toEqual([
    { list: [1, null, null], when: '1970-01-01T00:00:00.000Z' },
    false,
    'fallback',
    undefined,
    ['object', '__proto__'],
  ]);
  expect(await (await extension.openProbe('other')).run(() => GM_listValues())).toEqual([]);
});

test('batches take keys or defaults', async () => {
  const { run } = await extension.openProbe('store');
  const seen = await run(async () => {
    await GM.deleteValues(GM_listValues());
    GM_setValues({ a: 1, b: 2, c: 3 });
    GM_deleteValues(['c']);
    return [GM_getValues(['a', 'c']), await GM.getValues({ b: 0, c: 9 }), GM_getValues()];
  });
  expect(seen).toEqual([{ a: 1 }, { b: 2, c: 9 }, { a: 1, b: 2 }]);
});

test('listeners hear local and remote changes, also after the service worker restarted', async () => {
  const [first, second] = [await extension.openProbe('store'), await extension.openProbe('store')];
  const listen = () => {
    window.heard = [];
    window.listenerId = GM_addValueChangeListener('n', (...change) => heard.push(change));
  };
  for (const tab of [first, second]) await tab.run(listen);
  await first.run(() => GM.setValue('n', 1));
  await extension.stopServiceWorker();
  await first.run(() => [GM_setValue('n', 2), GM_deleteValue('n')]);

  const changes = (isRemote) => [
    ['n', undefined, 1, isRemote],
    ['n', 1, 2, isRemote],
    ['n', 2, undefined, isRemote],
  ];
  await expect.poll(() => second.run(() => heard)).toEqual(changes(true));
  expect(await first.run(() => heard)).toEqual(changes(false));

  await second.run(() => GM_removeValueChangeListener(listenerId));
  await first.run(() => GM.setValue('n', 3));
  await expect.poll(() => second.run(() => [GM_getValue('n'), heard.length])).toEqual([3, 3]);
});

test('scripts that wake the service worker together all hear of changes', async () => {
  const names = ['one', 'two', 'three', 'four'];
  const body =
    'GM_addValueChangeListener("k", () => (unsafeWindow.heard ??= []).push(GM_info.script.name)); unsafeWindow.ready = GM_info.script.name';
  const ids = [];
  for (const name of names)
    ids.push(
      await extension.install(
        userscript(name, body, '@match http://together.test/*', '@grant GM_addValueChangeListener'),
      ),
    );
  await extension.stopServiceWorker();
  const page = await extension.open('http://together.test/');
  await page.waitForFunction(() => window.ready === 'four');
  for (const id of ids) await extension.api('values.write', { id, changes: [['k', '1']] });
  await expect.poll(() => page.evaluate(() => window.heard)).toEqual(names);
});

test('tabs that write one key at once end with the same value', async () => {
  const tabs = await Promise.all([1, 2, 3].map(() => extension.openProbe('store')));
  await Promise.all(
    tabs.map((tab, n) =>
      tab.run((n) => Promise.all(Array.from({ length: 200 }, (_, i) => GM.setValue('raced', `${n} ${i}`))), n),
    ),
  );
  const stored = await (await extension.openProbe('store')).run(() => GM_getValue('raced'));
  expect(stored).toMatch(/ 199$/);
  for (const tab of tabs) await expect.poll(() => tab.run(() => GM_getValue('raced'))).toBe(stored);
});

test('a frozen tab does not block a writer', async () => {
  const [frozen, writer] = [await extension.openProbe('store'), await extension.openProbe('store')];
  await extension.stopServiceWorker();
  const session = await extension.context.newCDPSession(frozen.page);
  await session.send('Page.setWebLifecycleState', { state: 'frozen' });
  await writer.run(() => GM.setValue('thawed', true));
  await session.send('Page.setWebLifecycleState', { state: 'active' });
  await expect.poll(() => frozen.run(() => GM_getValue('thawed'))).toBe(true);
});

test('document-start is before the page’s first script, with fresh values, 20 loads of 20', async () => {
  extension.server.serve('http://early.test/', '<script>window.seenByPage = window.counted</script>');
  const body = `const n = unsafeWindow.counted = GM_getValue('n', 0); await GM.setValue('n', n + 1); ${report('unsafeWindow.seenByPage')}`;
  await extension.install(
    userscript('Early', body, '@match http://early.test/*', '@run-at document-start', ...valueGrants),
  );
  const page = await extension.open('about:blank');
  const seen = [];
  for (let load = 0; load < 20; load++) {
    if (load === 10) await extension.stopServiceWorker();
    await page.goto('http://early.test/');
    seen.push(await readReport(page));
  }
  expect(seen).toEqual([...seen.keys()]);
});

test.each(['body', 'end', 'idle'])(
  'a write just before a reload is read at document-%s, 20 loads of 20',
  async (moment) => {
    const body = `
    const n = GM_getValue('n', 0);
    sessionStorage.seen = (sessionStorage.seen ?? '') + n + ' ';
    if (n < 20) { GM_setValue('n', n + 1); location.reload(); } else ${report('sessionStorage.seen')}`;
    await extension.install(
      userscript(
        `Reload ${moment}`,
        body,
        `@match http://${moment}.test/*`,
        `@run-at document-${moment}`,
        ...valueGrants,
      ),
    );
    const page = await extension.open('about:blank');
    await page.goto(`http://${moment}.test/`, { waitUntil: 'commit' });
    expect(await readReport(page)).toBe(Array.from({ length: 21 }, (_, n) => `${n} `).join(''));
  },
);

test.each([
  ['a reload', 'location.reload()'],
  ['leaving for another site', 'location.href = "http://elsewhere.test/"'],
  ['closing the tab', 'unsafeWindow.close()'],
])('a write that is followed at once by %s is not lost, though the service worker is asleep', async (_, leave) => {
  for (let round = 0; round < 3; round++) {
    const opener = await extension.open('http://opener.test/');
    const [page] = await Promise.all([
      opener.waitForEvent('popup'),
      opener.evaluate(() => void open('http://store.test/')),
    ]);
    await page.waitForFunction(() => window.probes?.store);
    // Past the report for the badge, which would wake it again.
    await page.waitForTimeout(400);
    await extension.stopServiceWorker();
    await page.evaluate(
      (source) => void setTimeout(() => probes.store(source), 100),
      `() => { GM_setValue('last', '${leave.length} ${round}'); ${leave} }`,
    );
    await opener.waitForTimeout(500);
    const reader = await extension.openProbe('store');
    await expect.poll(() => reader.run(() => GM_getValue('last')), { timeout: 3000 }).toBe(`${leave.length} ${round}`);
    await extension.closePages();
  }
});

test('a write at document start is not lost to a redirect, though the service worker is asleep', async () => {
  const body = `GM_setValue('seen', true); location.replace('http://elsewhere.test/');`;
  const id = await extension.install(
    userscript('Hasty', body, '@match http://hasty.test/*', '@run-at document-start', '@grant GM_setValue'),
  );
  const page = await extension.open('about:blank');
  await extension.stopServiceWorker();
  await page.evaluate(() => location.assign('http://hasty.test/'));
  await page.waitForURL('http://elsewhere.test/');
  await expect.poll(() => extension.api('values.list', { id })).toEqual([['seen', 'true']]);
});

test('a page that comes back from the back/forward cache catches up, and goes on working', async () => {
  const traveller = await extension.openProbe('store');
  await traveller.run(() => {
    window.heard = [];
    GM_addValueChangeListener('trip', (_key, _before, after) => heard.push(after));
  });
  await traveller.page.goto('http://elsewhere.test/');
  const writer = await extension.openProbe('store');
  await writer.run(() => GM.setValue('trip', 'while away'));

  const session = await extension.context.newCDPSession(traveller.page);
  // Playwright loses track of a page that is restored from the cache.
  const evaluate = async (expression) =>
    (await session.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true })).result.value;
  const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
  await session.send('Page.navigateToHistoryEntry', { entryId: entries[currentIndex - 1].id });
  await expect.poll(() => evaluate('window.probes?.store("() => heard")')).toEqual(['while away']);
  await evaluate(`probes.store("() => GM.setValue('trip', 'back')")`);
  await expect.poll(() => writer.run(() => GM_getValue('trip'))).toBe('back');
});
