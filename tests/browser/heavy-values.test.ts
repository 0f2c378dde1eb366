import { afterEach, beforeAll, expect, test } from 'vitest';
import { grants, useExtension } from './support/extension.ts';

const extension = useExtension();
const tags = grants('GM_getValue', 'GM_setValue', 'GM_deleteValue', 'GM_addValueChangeListener', 'window.close');
const ids = {};

beforeAll(async () => {
  ids.late = await extension.installProbe('late', ...tags);
  ids.early = await extension.install(`// ==UserScript==
// @name early
// @match http://early.test/*
// @run-at document-start
${tags.map((tag) => `// ${tag}`).join('\n')}
// ==/UserScript==
unsafeWindow.atStart = ['a', 'b', 'big'].map((key) => GM_getValue(key)).map((value) => (value?.length > 99 ? value.length : value));
unsafeWindow.probes = { early: (source, argument) => eval(source)(argument) };`);
});
afterEach(() => extension.closePages());

const stored = async (id) => Object.fromEntries(await extension.api('values.list', { id }));
const atStart = async () => (await extension.open('http://early.test/')).evaluate('atStart');
const registered = () =>
  extension.evaluate(async () =>
    (await chrome.userScripts.getScripts())
      .map(({ js }) => js[0].code)
      .sort()
      .join(),
  );

test('a loop of writes reaches another tab as a few, ending on the right value, and its own listener hears each', async () => {
  const [writer, reader] = [await extension.openProbe('late'), await extension.openProbe('late')];
  const listen = () => {
    window.heard = [];
    GM_addValueChangeListener('n', (_key, _before, after) => heard.push(after));
  };
  await Promise.all([writer.run(listen), reader.run(listen)]);
  const own = await writer.run(async () => {
    for (let n = 1; n < 10_000; n++) GM_setValue('n', n);
    await GM.setValue('n', 10_000);
    return [heard.length, GM_getValue('n')];
  });
  expect([own, (await stored(ids.late)).n]).toEqual([[10_000, 10_000], '10000']);
  await expect.poll(() => reader.run(() => heard.at(-1))).toBe(10_000);
  expect(await reader.run(() => heard.length)).toBeLessThan(20);
});

test.each([
  ['a reload', 'location.reload()'],
  ['another site', 'location.href = "http://elsewhere.test/"'],
  [
    'another site, after a loop that awaits',
    'for (let n = 0; n <= 100; n++) await GM_setValue("last", name + " " + n); location.href = "http://elsewhere.test/"',
  ],
  ['window.close', 'window.close()'],
  ['writes in pagehide', 'addEventListener("pagehide", () => loop(" late")); location.reload()'],
])('the end of a loop is not lost to %s, though the service worker is asleep', async (name, leave) => {
  const { page } = await extension.openProbe('late');
  await page.waitForTimeout(400);
  await extension.stopServiceWorker();
  const source = `async () => {
    const name = '${name}';
    const loop = (end) => { for (let n = 0; n <= 100; n++) GM_setValue('last', name + ' ' + n + end); };
    loop(''); ${leave} }`;
  await page.evaluate((source) => void setTimeout(() => probes.late(source), 100), source);
  await expect
    .poll(async () => (await stored(ids.late)).last)
    .toBe(`"${name} 100${leave.includes('pagehide') ? ' late' : ''}"`);
});

test('a write that is too large fails alone in the middle of a loop', async () => {
  const { run } = await extension.openProbe('late');
  const outcomes = await run(async () => {
    const writes = Array.from({ length: 30 }, (_, n) => GM.setValue(`k${n}`, n === 20 ? 'x'.repeat(34_000_000) : n));
    return (await Promise.allSettled(writes)).flatMap(({ status }, n) =>
      status === 'rejected' ? [n, GM_getValue(`k${n}`)] : [],
    );
  });
  expect(outcomes).toEqual([20, undefined]);
  expect(await stored(ids.late)).toMatchObject({ k19: '19', k21: '21' });
});

test('small writes reach document-start without a change of the registration, across restarts, and large ones with one', async () => {
  const { run } = await extension.openProbe('early');
  await run(() => Promise.all([GM.setValue('big', 'x'.repeat(500_000)), GM.setValue('b', 'old')]));
  const before = await registered();
  const odd = `"';, é中😀\n%7D script-src *`;
  await run((odd) => GM.setValue('a', odd), odd);
  await extension.stopServiceWorker();
  await run(() => GM.deleteValue('b'));
  expect(await atStart()).toEqual([odd, undefined, 500_000]);
  expect((await registered()) === before).toBe(true);

  await run(() => GM.setValue('big', 'y'.repeat(100_000)));
  expect(await atStart()).toEqual([odd, undefined, 100_000]);
  await extension.api('values.write', { id: ids.early, changes: [['b', '"by the user"']] });
  await extension.api('userscripts.changeSettings', { id: ids.early, change: { set: { noframes: true }, lists: [] } });
  expect(await atStart()).toEqual([odd, 'by the user', 100_000]);
});

test('the page learns nothing of the changes that travel beside the registration, and cannot forge one', async () => {
  await (await extension.openProbe('early')).run(() => GM.setValue('a', 'hidden'));
  const listen = `<script>heard = []; addEventListener('securitypolicyviolation', (event) => heard.push(event), true);
    new ReportingObserver((reports) => heard.push(reports), { buffered: true }).observe()</script>`;
  const policy = "script-src 'unsafe-inline' https://values.invalid/%7B%7D; report-uri http://reports.test/";
  const page = await extension.open(
    extension.server.serve('http://early.test/strict', listen, { 'content-security-policy': policy }),
  );
  await extension.untilCalm();
  expect([await page.evaluate('[atStart[0], heard]'), extension.server.requestsTo('reports.test')]).toEqual([
    ['hidden', []],
    [],
  ]);
});

test('a write that is not awaited reaches document-start by itself, the last of a series too', async () => {
  const { run } = await extension.openProbe('early');
  await run(async () => {
    for (let n = 1; n <= 10; n++) await new Promise((resolve) => setTimeout(resolve, 20, GM_setValue('a', n)));
  });
  const published = () =>
    extension.evaluate(async () =>
      decodeURIComponent((await chrome.userScripts.getWorldConfigurations()).map(({ csp }) => csp).join()),
    );
  await expect.poll(published).toContain('["a","10"]');
  expect((await atStart())[0]).toBe(10);
});

test('changes that the browser has lost, as in a crash, are made up for', async () => {
  await (await extension.openProbe('early')).run(() => GM.setValue('a', 'kept'));
  await extension.evaluate(() => chrome.userScripts.configureWorld({ worldId: 'relay', messaging: true }));
  await extension.api('preferences.set', { showsBadge: true });
  expect((await atStart())[0]).toBe('kept');
});

test('a reload right after a write starts with that write', async () => {
  const page = await extension.open('http://early.test/');
  const probe = 'probes.early(`(n) => { for (let i = 30; i >= 0; i--) GM_setValue("a", n + i); location.reload(); }`, ';
  for (let round = 1; round <= 8; round++) {
    await Promise.all([page.waitForEvent('load'), page.evaluate(`${probe}${round * 100})`)]);
    expect((await page.evaluate('atStart'))[0]).toBe(round * 100);
  }
});
