import { randomBytes } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { grants, useExtension, useFolder } from './support/extension.ts';

const extensionDir = useFolder();
beforeAll(() => {
  cpSync('dist/extension', extensionDir, { recursive: true });
  const file = join(extensionDir, 'manifest.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  // With this permission, the browser heeds no quota.
  const permissions = manifest.permissions.filter((name) => name !== 'unlimitedStorage');
  writeFileSync(file, JSON.stringify({ ...manifest, permissions }));
});

const extension = useExtension({ extensionDir });
const valueGrants = grants('GM_getValue', 'GM_setValue', 'GM_setValues', 'GM_addValueChangeListener');
const ids = {};
let skills;
beforeAll(async () => {
  for (const name of ['store', 'other']) ids[name] = await extension.installProbe(name, ...valueGrants);
  skills = await extension.driver('app');
  const params = ['@param source string', '@param argument string'];
  await skills.installScript('store', 'return eval(args.source)(args.argument)', ...params, ...valueGrants);
  ids.skill = (await extension.api('skills.list')).find(({ name }) => name === 'store').id;
});
afterEach(() => extension.closePages(skills.page));

const storedBy = async (name) =>
  Object.fromEntries((await extension.api('values.list', { id: ids[name] })).map(([k, json]) => [k, JSON.parse(json)]));
const inRun = (action, argument) => skills.call('store', 'main', { source: String(action), argument });
const inPage = async (action, argument) => (await extension.openProbe('store')).run(action, argument);
const places = [
  ['a page', inPage, 'store'],
  ['a run', inRun, 'skill'],
];

/** Keeps the service worker from the database, until the result is called. */
async function holdDatabase() {
  await extension.evaluate(async () => {
    const db = await new Promise((resolve) => {
      indexedDB.open('skillmonkey').onsuccess = ({ target }) => resolve(target.result);
    });
    const store = db.transaction(db.objectStoreNames, 'readwrite').objectStore(db.objectStoreNames[0]);
    window.isHeld = true;
    await new Promise((resolve) => {
      const spin = () => {
        store.count().onsuccess = () => resolve(window.isHeld ? spin() : db.close());
      };
      spin();
    });
  });
  return () => extension.evaluate(() => Object.assign(window, { isHeld: false }).isHeld);
}

test.each(places)('in %s, a value that is too large is never read, and harms no other', async (_, run, owner) => {
  const seen = await run(async () => {
    const huge = 'x'.repeat(40e6);
    const read = (key) => GM_getValue(key, 'none').slice(0, 9);
    const heard = [];
    await GM.setValue('big', 'old');
    GM_addValueChangeListener('big', (_key, _before, after) => heard.push(after.slice(0, 9)));
    const message = await GM.setValue('big', huge).catch(({ message }) => message);
    const afterAwaited = read('big');
    // A run merges the later ones.
    for (let n = 0; n < 20; n++) GM_setValue('beside', `small ${n}`);
    GM_setValues({ big: huge, beside: 'lost', fresh: 'lost' });
    const afterSync = ['big', 'beside', 'fresh'].map(read);
    await GM.setValue('end', true);
    return { message, afterAwaited, afterSync, heard };
  });
  expect(seen).toEqual({
    message: expect.stringMatching(/32 MiB.*CAT\.agent\.opfs/),
    afterAwaited: 'old',
    afterSync: ['old', 'small 19', 'none'],
    heard: [],
  });
  expect(await storedBy(owner)).toEqual({ big: 'old', beside: 'small 19', end: true });
});

test('writes of a run that each fit are not merged into one that does not', async () => {
  const body = `
    for (let n = 0; n < 8; n++) GM_setValue('n', n);
    await Promise.all(['a', 'b'].map((key) => GM.setValue(key, 'x'.repeat(17e6))));
    await GM.setValues({ a: undefined, b: undefined });
    return 'stored';`;
  expect(await skills.run('merger', body, ...valueGrants)).toBe('stored');
});

test('a write that is tried again is not lost to a later one from the journal', async () => {
  const { run } = await extension.openProbe('other');
  await run(() => GM.setValue('first', 0));
  const release = await holdDatabase();
  await run(() => void Object.assign(window, { writes: [GM.setValue('first', 1)] }));
  await extension.stopServiceWorker();
  // Until the page has noticed, it puts nothing in the journal.
  await expect
    .poll(async () => {
      await run(() => void writes.push(GM.setValue('second', 2)));
      return extension.evaluate(async () => JSON.stringify(await chrome.storage.local.get(null)));
    })
    .toContain('second');
  await extension.stopServiceWorker();
  await release();
  await run(() => Promise.all(writes));
  expect(await storedBy('other')).toEqual({ first: 1, second: 2 });
});

describe('with no room for a large value', () => {
  const large = randomBytes(2e6).toString('hex');
  beforeAll(async () => {
    const session = await extension.context.newCDPSession(skills.page);
    const origin = `chrome-extension://${extension.id}`;
    const { usage } = await session.send('Storage.getUsageAndQuota', { origin });
    await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: usage + 1e6 });
    // The browser asks for the quota again only once all who opened the database have been gone for a while.
    const ownPages = extension.context.pages().filter((page) => page.url().startsWith(origin));
    await Promise.all(ownPages.map((page) => page.close()));
    await extension.stopServiceWorker();
    await sleep(4000);
  });

  test('a write that wakes the service worker, and so comes by the journal too, is rejected', async () => {
    const { run } = await extension.openProbe('store');
    await run(() => GM.setValue('woken', 'old'));
    await extension.stopServiceWorker();
    const write = async (text) => [
      await GM.setValue('woken', text).catch(({ code }) => code),
      GM_getValue('woken').length,
    ];
    expect(await run(write, large)).toEqual(['limit_exceeded', 3]);
    expect((await storedBy('store')).woken).toBe('old');
  });

  test.each(places)('in %s, reads and listeners go back to what is stored', async (_, run, owner) => {
    const seen = await run(async (large) => {
      const heard = [];
      await GM.setValue('kept', 'old');
      GM_addValueChangeListener('kept', (_key, _before, after, remote) => heard.push([after.length, remote]));
      GM_setValue('kept', large);
      GM_setValue('added', large);
      const code = await GM.setValue('kept', `${large}!`).catch(({ code }) => code);
      return { code, heard, read: [GM_getValue('kept').length, GM_getValue('added', '').length] };
    }, large);
    expect(seen).toEqual({
      code: 'limit_exceeded',
      heard: [
        [large.length, false],
        [large.length + 1, false],
        [3, true],
      ],
      read: [3, 0],
    });
    expect((await storedBy(owner)).kept).toBe('old');
  });

  test('a failed write ends on the change that it hid, and fails no other script’s', async () => {
    const tabs = [];
    for (const name of ['store', 'store', 'other']) tabs.push(await extension.openProbe(name));
    const [failing, remote, bystander] = tabs;
    const start = (tab, key, value) =>
      tab.run(
        ([key, value]) =>
          void Object.assign(window, {
            done: GM.setValue(key, value).then(
              () => 'stored',
              ({ code }) => code,
            ),
          }),
        [key, value],
      );
    const release = await holdDatabase();
    // The first has a transaction to itself, and those that wait for it share the next.
    await start(remote, 'raced', 'remote');
    await start(failing, 'raced', large);
    await start(bystander, 'aside', 1);
    await release();
    expect(await Promise.all(tabs.map(({ run }) => run(() => done)))).toEqual(['limit_exceeded', 'stored', 'stored']);
    expect(await failing.run(() => GM_getValue('raced').slice(0, 9))).toBe('remote');
  });
});
