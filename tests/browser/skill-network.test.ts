import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension();
let skills;
let closedStreams = 0;
beforeAll(async () => {
  skills = await extension.driver('app', '@connect *');
  const { server } = extension;
  server.route('http://api.test/echo', async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString('latin1');
    response.writeHead(201, 'Made', { 'x-own': 'yes', 'set-cookie': 'a=1' });
    response.end(JSON.stringify({ method: request.method, headers: request.headers, body }));
  });
  server.route('http://api.test/endless', (_, response) => {
    response.on('close', () => closedStreams++).write('first');
  });
  server.route('http://api.test/stalls', (_, response) => response.write('first'));
  server.serve('http://api.test/bytes', Buffer.from([0, 255, 128]));
  server.serve('http://api.test/moved', '', { location: '/bytes' }, 302);
  server.serve('http://api.test/empty', '', {}, 204);
  await extension.context.addCookies([{ name: 'session', value: 'mine', url: 'http://api.test/' }]);
  await extension.approved(skills.run('web', 'return (await fetch("http://api.test/")).ok'));
});
afterEach(() => expect.poll(() => extension.prompts()).toEqual([]));

const requestsTo = (host) => extension.server.requestsTo(host);
const fetching = (...urls) => urls.map((url) => `await fetch("${url}");`).join('');

test.each([
  [
    'a Request with a binary body, and no cookies',
    async () => {
      const request = new Request('http://api.test/echo', {
        method: 'PUT',
        headers: { 'x-key': '1' },
        body: new Uint8Array([0, 255]),
      });
      const response = await fetch(request, { credentials: 'include' });
      const { method, headers, body } = await response.json();
      const own = [response instanceof Response, response.status, response.statusText, response.headers.get('x-own')];
      return [...own, response.headers.get('set-cookie'), method, headers['x-key'], headers.cookie, body];
    },
    [true, 201, 'Made', 'yes', null, 'PUT', '1', undefined, '\x00\xFF'],
  ],
  [
    'a form',
    async () => {
      const form = new FormData();
      form.append('name', 'Ada');
      const { headers, body } = await (await fetch('http://api.test/echo', { method: 'POST', body: form })).json();
      return (await new Response(body, { headers }).formData()).get('name');
    },
    'Ada',
  ],
  [
    'a redirect to a binary response',
    async () => {
      const response = await fetch('http://api.test/moved');
      return [response.clone().url, response.redirected, [...(await response.bytes())]];
    },
    ['http://api.test/bytes', true, [0, 255, 128]],
  ],
  [
    'a timeout while the body is read',
    () =>
      fetch('http://api.test/stalls', { signal: AbortSignal.timeout(500) })
        .then((response) => response.text())
        .catch(({ name }) => name),
    'TimeoutError',
  ],
  ['a response without a body', async () => (await fetch('http://api.test/empty')).body, null],
  [
    '200 requests at once',
    async () =>
      (await Promise.all(Array.from({ length: 200 }, async () => (await fetch('http://api.test/bytes')).blob())))
        .length,
    200,
  ],
  [
    'addresses that are not http',
    () =>
      Promise.all(['file:///a', 'data:,a', 'ftp://api.test/'].map((url) => fetch(url).catch((error) => error.name))),
    ['TypeError', 'TypeError', 'TypeError'],
  ],
])('fetch takes %s', async (_, action, expected) => {
  expect(await skills.run('web', `return (${action})()`)).toEqual(expected);
});

test('a body streams, and an abort or the end of the run closes its connection', async () => {
  const body = `const stop = new AbortController();
    const reader = (await fetch('http://api.test/endless', stop)).body.getReader();
    const first = new TextDecoder().decode((await reader.read()).value);
    await fetch('http://api.test/endless');
    setTimeout(() => stop.abort());
    return [first, await reader.read().catch((error) => error.name)];`;
  expect(await skills.run('web', body)).toEqual(['first', 'AbortError']);
  await expect.poll(() => closedStreams).toBe(2);
});

test('GM_xmlhttpRequest works in both spellings, and its prompt says that cookies go along', async () => {
  await skills.installScript('older', 'return (await fetch("http://api.test/")).ok');
  await extension.approved(skills.call('older', 'main'));
  const body = `const plain = await new Promise((onload) => GM_xmlhttpRequest({ url: 'http://api.test/echo', responseType: 'json', onload }));
    const promised = await GM.xmlHttpRequest({ url: 'http://api.test/bytes', responseType: 'arraybuffer' });
    const page = await GM.xmlHttpRequest({ url: 'http://api.test/', responseType: 'document' });
    return [plain.response.headers.cookie, [...new Uint8Array(promised.response)], page.response.title];`;
  const call = skills.run('older', body, '@grant GM.xmlHttpRequest');
  await extension.answer('Always allow');
  expect(await extension.answer('Always allow')).toMatch(/api\.test.*with your cookies/s);
  expect(await call).toEqual(['session=mine', [0, 255, 128], 'Page']);
});

test('a refusal sends nothing, the caller’s own @connect does not count, and the run is not asked again', async () => {
  const body = `const codes = [];
    for (const host of ['one', 'one', 'two']) await fetch('http://' + host + '.test/').catch((error) => codes.push(error.name + ' ' + error.code));
    return codes;`;
  const call = skills.run('refused', body);
  expect(await extension.answer('Deny')).toMatch(/Userscript\s+app\s+Skill\s+refused\s+Host\s+one\.test/);
  expect(await call).toEqual(Array(3).fill('TypeError denied'));
  expect([requestsTo('one.test'), requestsTo('two.test')]).toEqual([[], []]);
});

test('a redirect to a host that is not approved asks', async () => {
  extension.server.serve('http://api.test/away', '', { location: 'http://elsewhere.test/' }, 307);
  const call = failure(skills.run('web', fetching('http://api.test/away')));
  expect(await extension.answer('Deny')).toContain('elsewhere.test');
  expect((await call).message).toContain('denied');
  expect(requestsTo('elsewhere.test')).toEqual([]);
});

test('"Allow once" lasts for one run, and an approval is for one caller and one skill', async () => {
  await skills.installScript('once', fetching('http://once.test/', 'http://once.test/'));
  await extension.approved(skills.call('once', 'main'), 'Allow once');
  await extension.approved(skills.call('once', 'main'));
  await skills.call('once', 'main');
  expect(requestsTo('once.test')).toHaveLength(6);

  const stranger = await extension.driver('stranger');
  await extension.approved(failure(stranger.call('once', 'main')), 'Deny');
  await extension.approved(failure(skills.run('another', fetching('http://once.test/'))), 'Deny');
  expect(requestsTo('once.test')).toHaveLength(6);
});

test('the hosts of @connect are asked for together, before the script runs', async () => {
  await skills.install(skillMd('declared'), [
    skillScript(
      'main',
      `console.log("begun"); ${fetching('http://a.test/', 'http://sub.b.test/')}`,
      '@connect a.test',
      '@connect b.test',
    ),
    skillScript('sibling', fetching('http://a.test/')),
  ]);
  const call = skills.call('declared', 'main');
  await extension.prompt();
  expect(skills.logs.join()).not.toContain('[declared/main] begun');
  expect(await extension.answer('Always allow')).toMatch(
    /a\.test and its subdomains, without your cookies\s+.*b\.test/,
  );
  await call;
  await skills.call('declared', 'sibling');
  expect([requestsTo('a.test').length, requestsTo('sub.b.test').length]).toEqual([2, 1]);
});

test('a loop of requests falls silent at its timeout', async () => {
  const error = await failure(skills.run('web', 'for (;;) await fetch("http://api.test/loop")', '@timeout 0.5'));
  expect(error.code).toBe('timeout');
  const sent = () => requestsTo('api.test').filter(({ url }) => url.endsWith('/loop')).length;
  const atTimeout = sent();
  await sleep(1000);
  // One may have been on its way.
  expect([atTimeout > 0, sent() - atTimeout <= 1]).toEqual([true, true]);
});

test('the clock stands still for a prompt, but not for a script that computes behind it', async () => {
  const waiting = skills.run('patient', `${fetching('http://slow.test/')} return "done"`, '@timeout 1');
  await extension.prompt();
  await sleep(1500);
  await extension.answer('Allow once');
  expect(await waiting).toBe('done');

  const body = 'fetch("http://spin.test/"); await new Promise((done) => setTimeout(done, 300)); for (;;) {}';
  expect((await failure(skills.run('impatient', body, '@timeout 1'))).code).toBe('timeout');
  expect(requestsTo('spin.test')).toEqual([]);
});
