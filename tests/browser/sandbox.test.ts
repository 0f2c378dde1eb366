import { beforeAll, expect, test } from 'vitest';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';
import { startServer } from './support/server.ts';

const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
  await skills.installScript('bystander', 'return [[1, 2].map((n) => n * 2), ({}).polluted, typeof leaked]');
});

async function expectAllIsWell() {
  expect(await skills.call('bystander', 'main')).toEqual([[2, 4], undefined, 'undefined']);
  await extension.untilCalm();
}

const countRuns = 'globalThis.runs = (globalThis.runs ?? 0) + 1;';

test.each([
  ['a busy loop', 'for (;;) {}'],
  ['a microtask loop', 'for (;;) await null;'],
  ['a runaway regex', '/^(a+)+$/.test("a".repeat(64) + "!");'],
  ['a promise that never settles', 'await new Promise(() => {});'],
  ['a flood of messages', 'for (;;) postMessage({ type: "value", value: "forged" });'],
  ['a flood of console output', 'for (;;) console.log("x".repeat(100));'],
  ['a flood of forged pings', 'for (;;) dispatchEvent(new MessageEvent("message", { data: { type: "ping" } }));'],
  ['a flood of rejections', 'for (;;) { Promise.reject(1); await scheduler.yield(); }'],
  ['a loop that disables timers', 'setTimeout = clearTimeout = Date.now = () => 0; for (;;) {}'],
  ['a result that never finishes copying', 'return { get never() { for (;;) {} } };'],
])('%s ends at its @timeout', async (_, body) => {
  expect(await failure(skills.run('stuck', body, '@timeout 0.3'))).toMatchObject({
    isError: true,
    message: 'SkillScript "main" timed out after 0.3s',
    code: 'timeout',
    errorCode: 'tool_timeout',
  });
  await expectAllIsWell();
});

test('a run gets all of its time', async () => {
  expect(
    await skills.run('punctual', 'await new Promise((done) => setTimeout(done, 1200)); return 1', '@timeout 30'),
  ).toBe(1);
});

test('console output is capped', async () => {
  await skills.run('chatty', 'for (let i = 0; i < 1e5; i++) console.info(i);');
  const lines = () => skills.logs.filter((line) => line.includes('[chatty/main]'));
  await expect.poll(() => lines().at(-1)).toContain('Further output is dropped');
  expect(lines()).toHaveLength(501);
});

test.each([
  ['a timer', 'setTimeout(() => { for (;;) {} }, 20);'],
  ['an interval', 'setInterval(() => { for (let i = 0; i < 1e8; i++); });'],
  ['microtasks', '(async () => { for (;;) await null; })();'],
  ['a late callback', 'AbortSignal.timeout(400).onabort = () => { for (;;) {} };'],
  [
    'a message channel',
    'const { port1, port2 } = new MessageChannel(); (port1.onmessage = () => port2.postMessage(0))();',
  ],
  ['scheduled tasks', 'const again = () => { for (let i = 0; i < 1e7; i++); scheduler.postTask(again); }; again();'],
  [
    'file readers',
    'const again = () => Object.assign(new FileReader(), { onload: again }).readAsText(new Blob(["x"])); again();',
  ],
  ['native promises', '(async () => { for (;;) await crypto.subtle.digest("SHA-256", new Uint8Array(1e5)); })();'],
])('a loop of %s left behind by a finished run is stopped', async (_, body) => {
  expect(await skills.run('litter', `${body} return "done";`)).toBe('done');
  expect(await skills.call('litter', 'main')).toBe('done');
  await skills.page.waitForTimeout(500);
  await expectAllIsWell();
  expect(await skills.call('litter', 'main')).toBe('done');
});

test('a finished run’s timers never fire', async () => {
  await skills.installScript(
    'timers',
    'setTimeout(() => { globalThis.fired = true; }, 50); return [globalThis.fired];',
  );
  await skills.call('timers', 'main');
  await skills.page.waitForTimeout(200);
  expect(await skills.call('timers', 'main')).toEqual([undefined]);
});

test('work that a run left unfinished does not land in the next run', async () => {
  const body = `
    if (args.isFirst) return void new Blob(["a".repeat(5e7)]).text().then(() => setTimeout(() => { throw new Error("late"); }));
    await new Promise((done) => setTimeout(done, 1000));
    return "undisturbed";`;
  await skills.installScript('hasty', body, '@param isFirst boolean');
  await skills.call('hasty', 'main', { isFirst: true });
  expect(await skills.call('hasty', 'main')).toBe('undisturbed');
});

test('a scheduler whose timer was cancelled does not hang the next run', async () => {
  const body = `
    globalThis.queue ??= [];
    const later = () => new Promise((done) => queue.push(done) === 1 && setTimeout(() => queue.splice(0).forEach((run) => run())));
    await later();
    later();
    return "done";`;
  await skills.installScript('batcher', body);
  for (let round = 0; round < 3; round++) expect(await skills.call('batcher', 'main')).toBe('done');
});

test('removing a skill refuses its waiting calls, and lets those that run finish', async () => {
  await skills.installScript(
    'queued',
    'console.log("begun"); await new Promise((done) => setTimeout(done, 3000)); return "ran";',
  );
  const outcomes = Promise.all(
    Array.from({ length: 40 }, () => skills.call('queued', 'main').catch(({ code }) => code)),
  );
  await expect.poll(() => skills.logs).toContain('log: [queued/main] begun');
  await skills.remove('queued');
  expect(new Set(await outcomes)).toEqual(new Set(['ran', 'not_found']));
});

test('changed prototypes and globals reach no other script', async () => {
  const vandal = `
    Object.prototype.polluted = globalThis.leaked = true;
    Array.prototype.map = Promise.prototype.then = Function.prototype.call = JSON.stringify = MessagePort.prototype.postMessage = null;
    return "done";`;
  await skills.install(skillMd('vandal'), [
    skillScript('main', vandal),
    skillScript('sibling', 'return [({}).polluted]'),
  ]);
  expect(await skills.call('vandal', 'main')).toBe('done');
  expect(await skills.call('vandal', 'main')).toBe('done');
  expect(await skills.call('vandal', 'sibling')).toEqual([undefined]);
  await expectAllIsWell();
});

test('a Worker stays warm for its caller, and is never another caller’s', async () => {
  const other = await extension.driver('other');
  await skills.installScript('counter', `${countRuns} return runs;`);
  expect([await skills.call('counter', 'main'), await skills.call('counter', 'main')]).toEqual([1, 2]);
  expect(await other.call('counter', 'main')).toBe(1);
  // Long enough to be checked for leftovers.
  await skills.page.waitForTimeout(1500);
  expect(await skills.call('counter', 'main')).toBe(3);
});

test('no way out to the network is open', async () => {
  const target = await startServer();
  const report = await skills.run(
    'escape',
    `const url = 'http://127.0.0.1:${target.port}/';
    const opened = (source) => new Promise((resolve, reject) => Object.assign(source, { onopen: resolve, onload: resolve, onerror: reject }));
    const xhr = (async) => { const request = new XMLHttpRequest(); request.open('GET', url, async); request.send(); return async && opened(request); };
    const nativeFetch = WorkerGlobalScope.prototype.fetch;
    if (!String(nativeFetch).includes('[native code]')) return 'not the real fetch';
    const ways = {
      fetch: () => nativeFetch.call(self, url, { mode: 'no-cors' }),
      keepalive: () => nativeFetch.call(self, url, { mode: 'no-cors', method: 'POST', keepalive: true }),
      xhr: () => xhr(true),
      syncXhr: () => xhr(false),
      importScripts: () => importScripts(url),
      import: () => import(url),
      importFromModule: () => import('data:text/javascript,import "' + url + '"'),
      webSocket: () => opened(new WebSocket(url.replace('http', 'ws'))),
      webSocketStream: () => new WebSocketStream(url.replace('http', 'ws')).opened,
      webTransport: () => new WebTransport(url.replace('http', 'https')).ready,
      eventSource: () => opened(new EventSource(url)),
      font: () => new FontFace('f', 'url(' + url + ')').load(),
      worker: () => new Worker('data:text/javascript,fetch("' + url + '")'),
      sharedWorker: () => new SharedWorker(url),
      serviceWorker: () => navigator.serviceWorker.register(url),
      cache: async () => (await caches.open('c')).add(url),
      beacon: () => navigator.sendBeacon(url),
      webRtc: () => new RTCPeerConnection(),
      extensionApi: () => chrome.runtime.id,
      database: () => indexedDB.open('skillmonkey'),
      files: () => navigator.storage.getDirectory(),
    };
    const open = [];
    for (const [name, way] of Object.entries(ways)) await (async () => way())().then(() => open.push(name), () => {});
    return { tried: Object.keys(ways).length, open };`,
  );
  target.close();
  expect(report).toEqual({ tried: 21, open: [] });
  expect(target.connections()).toBe(0);
  await expectAllIsWell();
});

test('slow calls run side by side, and leave room for another script', async () => {
  await skills.installScript('slow', 'console.log("begun"); await new Promise(() => {});');
  const caller = await extension.driver('hog');
  await caller.page.evaluate(() => {
    for (let i = 0; i < 100; i++) send('call', ['slow', 'main']);
  });
  await expect.poll(() => caller.logs.length).toBe(28);
  expect(await skills.run('quick', 'return 1')).toBe(1);
  expect(caller.logs).toHaveLength(28);
  await caller.page.close();
});

test('closing the caller’s tab stops its run', async () => {
  await skills.installScript('orphan', 'console.log("begun"); for (;;) {}');
  const caller = await extension.driver('leaver');
  void failure(caller.call('orphan', 'main'));
  await expect.poll(() => caller.logs).toHaveLength(1);
  await caller.page.close();
  await expectAllIsWell();
});
