import { createHash, randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { grants, useExtension } from './support/extension.ts';

const extension = useExtension();
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
let run;

beforeAll(async () => {
  await extension.installProbe('app', '@connect api.test', ...grants('GM_xmlhttpRequest', 'GM_download', 'GM_cookie'));
  ({ run } = await extension.openProbe('app'));
  for (const host of ['app.test', 'api.test', 'sub.api.test']) {
    extension.server.route(`http://${host}/echo`, async (request, response) => {
      const body = await buffer(request);
      const echo = {
        method: request.method,
        headers: request.headers,
        text: body.length < 1000 ? String(body) : '',
        sha256: sha256(body),
      };
      response.writeHead(200, { 'content-type': 'application/json', 'x-seen': 'yes' }).end(JSON.stringify(echo));
    });
  }
  extension.server.route('http://api.test/redirect', (request, response) => {
    const { searchParams } = new URL(request.url, 'http://api.test');
    response
      .writeHead(Number(searchParams.get('status') ?? 302), { location: searchParams.get('to'), 'set-cookie': 'hop=1' })
      .end();
  });
});

const echo = (details) =>
  run(
    async (details) =>
      (await GM.xmlHttpRequest({ url: 'http://api.test/echo', responseType: 'json', ...details })).response,
    details,
  );

/** The events of a request in order, and what its last callback got. */
const trace = (details) =>
  run(
    ({ abortOn, ...details }) =>
      new Promise((resolve) => {
        const events = [];
        const callbacks = ['loadstart', 'progress', 'load', 'error', 'timeout', 'abort', 'loadend'].map((name) => [
          `on${name}`,
          (response) => {
            if (events.at(-1) !== name) events.push(name);
            if (name === abortOn) request.abort();
            if (name === 'loadend')
              resolve({ events, ...response, responseXML: response.responseXML?.documentElement.textContent });
          },
        ]);
        const request = GM_xmlhttpRequest({ ...details, ...Object.fromEntries(callbacks) });
      }),
    details,
  );

function serveEndless(url) {
  const state = { isClosed: false };
  extension.server.route(url, (_, response) => {
    response.on('close', () => Object.assign(state, { isClosed: true }));
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('first');
  });
  return state;
}

test('a response has what scripts rely on, also for a 404', async () => {
  const url = extension.server.serve(
    'http://api.test/missing',
    '<p>Not here</p>',
    { 'set-cookie': ['a=1', 'b=2'] },
    404,
  );
  const response = await trace({ url, context: 7 });
  expect(response).toMatchObject({
    events: ['loadstart', 'progress', 'load', 'loadend'],
    ...{ status: 404, statusText: 'Not Found', readyState: 4, finalUrl: url, context: 7 },
    ...{ response: '<p>Not here</p>', responseText: '<p>Not here</p>', responseXML: 'Not here' },
  });
  expect(response.responseHeaders).toMatch(/content-type: text\/html.*set-cookie: a=1\r\nset-cookie: b=2$/s);
});

test('callbacks come in the order of XMLHttpRequest, those of the upload too, with the response as `this`', async () => {
  const heard = await run(
    () =>
      new Promise((resolve) => {
        const heard = [];
        const hearing = (prefix, names) =>
          Object.fromEntries(
            names.map((name) => [
              `on${name}`,
              function (event) {
                heard.push(
                  `${prefix}${name} ${prefix ? `${event.loaded}/${event.total}` : event.readyState}${this === event ? '' : '!'}`,
                );
                if (name === 'loadend' && !prefix) resolve(heard);
              },
            ]),
          );
        const names = ['loadstart', 'progress', 'load', 'loadend'];
        GM_xmlhttpRequest({
          url: '/echo',
          method: 'POST',
          data: 'abc',
          ...hearing('', [...names, 'readystatechange']),
          upload: hearing('up ', names),
        });
      }),
  );
  expect(heard).toEqual([
    ...['readystatechange 1', 'loadstart 1', 'up loadstart 0/3', 'up progress 3/3', 'up load 3/3', 'up loadend 3/3'],
    ...['readystatechange 2', 'readystatechange 3', 'progress 3', 'readystatechange 4', 'load 4', 'loadend 4'],
  ]);
});

test('a Blob can be read as text and as a document, and a response be copied and logged', async () => {
  const url = extension.server.serve('http://api.test/gbk', Buffer.from('<p>\xd6\xd0', 'latin1'), {
    'content-type': 'text/html; charset=gbk',
  });
  const seen = await run(async (url) => {
    const [blob, json] = [
      await GM.xmlHttpRequest({ url, responseType: 'blob' }),
      await GM.xmlhttpRequest({ url: '/echo', responseType: 'json' }),
    ];
    const { responseText } = await GM.xmlHttpRequest({ url: new Blob(['local']) });
    return [
      [
        blob.response.size,
        blob.responseText,
        blob.responseXML.body.textContent,
        blob.readyState === blob.DONE,
        responseText,
      ],
      [
        structuredClone({ ...json }).response.method,
        json.responseHeaders.split('\r\n').every((line) => line.includes(':')),
      ],
      GM_xmlhttpRequest.RESPONSE_TYPE_STREAM,
    ];
  }, url);
  expect(seen).toEqual([[5, '<p>中', '中', true, 'local'], ['GET', true], 'stream']);
});

test('an object is sent as JSON, headers may be a Headers, and a missing url is an error', async () => {
  const seen = await run(async () => {
    const post = async (details) =>
      (await GM.xmlHttpRequest({ url: '/echo', method: 'POST', responseType: 'json', ...details })).response;
    const [object, own] = [
      await post({ data: { a: [1] }, headers: new Headers({ 'x-a': 'b' }) }),
      await post({ data: { toString: () => 'own' } }),
    ];
    return [
      object.text,
      object.headers['content-type'],
      object.headers['x-a'],
      own.text,
      await GM.xmlHttpRequest({}).catch(({ error }) => error),
    ];
  });
  expect(seen).toEqual(['{"a":[1]}', 'application/json', 'b', 'own', 'The request has no url.']);
});

test('text follows the declared charset, or overrideMimeType', async () => {
  const gbk = Buffer.from([0xb2, 0xe8]);
  const declared = extension.server.serve('http://api.test/gbk', gbk, { 'content-type': 'text/plain; charset=gbk' });
  const bare = extension.server.serve('http://api.test/bare', gbk, { 'content-type': 'text/plain' });
  expect((await trace({ url: declared })).responseText).toBe('茶');
  expect((await trace({ url: bare, overrideMimeType: 'text/plain; charset=gbk' })).responseText).toBe('茶');
});

test('each kind of body is sent with its type, and no Origin names the extension', async () => {
  const sent = await run(() => {
    const form = new FormData();
    form.append('file', new File(['abc'], 'a.txt'));
    const bodies = [
      'text',
      new URLSearchParams({ q: 'a b' }),
      new Blob(['blob'], { type: 'x/y' }),
      new Uint8Array([0, 104, 105]).subarray(1),
      form,
    ];
    return Promise.all(
      bodies.map(
        async (data) =>
          (await GM.xmlHttpRequest({ url: '/echo', method: 'post', data, responseType: 'json' })).response,
      ),
    );
  });
  expect(sent.map(({ headers, text }) => [headers['content-type'], text])).toEqual([
    ['text/plain;charset=UTF-8', 'text'],
    ['application/x-www-form-urlencoded;charset=UTF-8', 'q=a+b'],
    ['x/y', 'blob'],
    [undefined, 'hi'],
    [
      expect.stringContaining('multipart/form-data'),
      expect.stringContaining(`--${sent[4].headers['content-type'].split('=')[1]}`),
    ],
  ]);
  expect(sent[4].text).toContain('filename="a.txt"');
  expect(sent.map(({ headers }) => headers.origin)).toEqual(sent.map(() => undefined));
});

test('a blob: address can be read, a buffer also as text, and a header may hold any character', async () => {
  const read = async () =>
    (await GM.xmlHttpRequest({ url: URL.createObjectURL(new Blob(['茶'])), responseType: 'arraybuffer' })).responseText;
  expect(await run(read)).toBe('茶');
  expect((await echo({ headers: { Referer: 'http://from.test/茶' } })).headers.referer).toBe(
    'http://from.test/%E8%8C%B6',
  );
});

test('parallel requests to one address each keep their own headers across a redirect', async () => {
  const count = 5;
  const held = [];
  // None is answered until all are there, so they cannot be going in single file.
  extension.server.route('http://api.test/together', (request, response) => {
    if (held.push({ request, response }) < count) return;
    for (const { response } of held) response.writeHead(302, { location: 'http://sub.api.test/echo' }).end();
  });
  const own = (n) => ({
    referer: `http://from.test/${n}`,
    cookie: `n=${n}`,
    'user-agent': `Agent/${n}`,
    origin: 'http://from.test',
  });
  const echoes = await Promise.all(
    Array.from({ length: count }, (_, n) => echo({ url: 'http://api.test/together', headers: own(n) })),
  );
  for (const [n, { headers }] of echoes.entries()) expect(headers).toMatchObject(own(n));
  expect(held.map(({ request }) => request.headers.cookie).sort()).toEqual(echoes.map((_, n) => `n=${n}`));
  expect(await extension.evaluate(() => chrome.declarativeNetRequest.getSessionRules())).toEqual([]);
});

test('cookies go along unless the request is anonymous', async () => {
  await extension.context.clearCookies();
  await extension.context.addCookies([{ name: 'session', value: 's', url: 'http://api.test/', sameSite: 'Strict' }]);
  const cookies = await Promise.all(
    [{}, { anonymous: true }, { cookie: 'extra=1' }, { anonymous: true, cookie: 'extra=1' }].map(echo),
  );
  expect(cookies.map(({ headers }) => headers.cookie)).toEqual([
    'session=s',
    undefined,
    'session=s; extra=1',
    'extra=1',
  ]);
});

test('`cookie` takes the place of the browser’s cookies of the same names, at any path', async () => {
  await extension.context.clearCookies();
  const cookie = (name, path) => ({ name, value: 'old', domain: 'api.test', path });
  await extension.context.addCookies([cookie('sid', '/'), cookie('sid', '/echo'), cookie('sid2', '/')]);
  expect((await echo({ cookie: 'sid=new; more=1' })).headers.cookie).toBe('sid2=old; sid=new; more=1');
  expect((await echo({ cookie: 'sid=new', headers: { Cookie: 'sid=given; a=1' } })).headers.cookie).toBe(
    'a=1; sid=new',
  );
  expect((await echo({ cookie: 'sid=new', anonymous: true })).headers.cookie).toBe('sid=new');
});

test('partitioned cookies go as from the page, or from cookiePartition, and are renewed there', async () => {
  await extension.context.clearCookies();
  extension.server.route('https://api.test/jar', ({ headers, url }, response) => {
    const set = new URL(url, 'https://a').searchParams.get('set');
    response
      .writeHead(200, set ? { 'set-cookie': `${set}; Secure; SameSite=None; Partitioned` } : {})
      .end(headers.cookie ?? '');
  });
  const embedding = (site, set) =>
    extension.open(extension.server.serve(`${site}/embed`, `<iframe src="https://api.test/jar?set=${set}"></iframe>`));
  await embedding('http://app.test', 'page=1');
  await embedding('https://third.test', 'third=1');
  await extension.open('https://api.test/jar?set=own=1');
  const sent = (details) =>
    run(
      async (details) => (await GM.xmlHttpRequest({ url: 'https://api.test/jar', ...details })).responseText,
      details,
    );
  expect(await sent({ url: 'https://api.test/jar?set=page=2' })).toBe('page=1; own=1');
  expect((await sent()).split('; ').sort()).toEqual(['own=1', 'page=2']);
  expect(await sent({ cookiePartition: { topLevelSite: 'https://third.test' } })).toContain('third=1');
  expect(await sent({ anonymous: true })).toBe('');
});

test('redirects change the method as browsers do, and credentials stay with their origin', async () => {
  const post = (status, to) =>
    echo({
      url: `http://api.test/redirect?status=${status}&to=${to}`,
      method: 'POST',
      data: 'x',
      user: 'u',
      password: 'p',
    });
  expect(await post(302, '/echo')).toMatchObject({
    method: 'GET',
    text: '',
    headers: { authorization: 'Basic dTpw', cookie: expect.stringContaining('hop=1') },
  });
  const moved = await post(307, 'http://sub.api.test/echo');
  expect([moved.method, moved.text, moved.headers.authorization]).toEqual(['POST', 'x', undefined]);

  const url = 'http://api.test/redirect?to=/echo';
  expect(await trace({ url })).toMatchObject({ finalUrl: 'http://api.test/echo' });
  expect(await trace({ url, redirect: 'manual' })).toMatchObject({
    status: 302,
    responseHeaders: expect.stringContaining('location: /echo'),
  });
  expect((await trace({ url, redirect: 'error' })).events).toEqual(['loadstart', 'error', 'loadend']);
});

test('20 MB of binary data go down and up unchanged, with progress', async () => {
  const bytes = randomBytes(20e6);
  extension.server.serve('http://api.test/big', bytes, {
    'content-type': 'application/octet-stream',
    'content-length': bytes.length,
  });
  const seen = await run(async () => {
    const steps = [];
    const { response } = await GM.xmlHttpRequest({
      url: 'http://api.test/big',
      responseType: 'arraybuffer',
      onprogress: ({ loaded, total }) => steps.push([loaded, total]),
    });
    const blob = (await GM.xmlHttpRequest({ url: 'http://api.test/big', responseType: 'blob' })).response;
    const upload = async (data) =>
      (await GM.xmlHttpRequest({ url: '/echo', method: 'PUT', data, responseType: 'json' })).response.sha256;
    return {
      isBuffer: response instanceof ArrayBuffer,
      hashes: [await upload(response), await upload(blob)],
      hasSteps: steps.length > 1,
      last: steps.at(-1),
    };
  });
  expect(seen).toEqual({ isBuffer: true, hashes: [sha256(bytes), sha256(bytes)], hasSteps: true, last: [20e6, 20e6] });
});

test('a stream gives its first piece before the response ends, and cancelling it ends the request', async () => {
  const connection = serveEndless('http://api.test/stream');
  const first = await run(async () => {
    const { response } = await new Promise((onloadstart) =>
      GM_xmlhttpRequest({ url: 'http://api.test/stream', responseType: 'stream', onloadstart }),
    );
    const reader = response.getReader();
    const { value } = await reader.read();
    await reader.cancel();
    return new TextDecoder().decode(value);
  });
  expect(first).toBe('first');
  await expect.poll(() => connection.isClosed).toBe(true);
});

test.each([
  ['abort', { abortOn: 'progress' }],
  ['timeout', { timeout: 2000 }],
])('%s ends the request and its connection', async (outcome, details) => {
  const connection = serveEndless(`http://api.test/${outcome}`);
  expect(await trace({ url: `http://api.test/${outcome}`, ...details })).toMatchObject({
    events: ['loadstart', 'progress', outcome, 'loadend'],
    responseText: 'first',
  });
  await expect.poll(() => connection.isClosed).toBe(true);
});

test.each(['http://api.test/dropped', 'file:///etc/hostname', 'chrome://version/', 'http://'])(
  '%s is an error',
  async (url) => {
    extension.server.route('http://api.test/dropped', (request) => request.destroy());
    const { events, status, error } = await trace({ url });
    expect([events.slice(-2), status, error]).toEqual([['error', 'loadend'], 0, expect.stringContaining('failed')]);
  },
);

test('a host that @connect does not name is asked about first, also behind a redirect', async () => {
  for (const url of ['http://far.test/', 'http://api.test/redirect?to=http://far.test/']) {
    const refused = trace({ url });
    expect(await extension.answer('Deny')).toMatch(/app.*far\.test/s);
    const { events, error } = await refused;
    expect([events.slice(-2), error]).toEqual([['error', 'loadend'], expect.stringContaining('denied')]);
    await extension.passMinutes(5);
  }
  expect(extension.server.requestsTo('far.test')).toEqual([]);

  // The prompt takes longer than this timeout.
  const allowed = trace({ url: 'http://far.test/', timeout: 2000 });
  await (await extension.prompt()).waitForTimeout(2000);
  await extension.answer('Always allow');
  expect([(await allowed).status, (await trace({ url: 'http://far.test/' })).status]).toEqual([200, 200]);
});

test('GM_download saves an address or a Blob, and reports a failure', async () => {
  extension.server.serve('http://api.test/report.csv', 'a,b', { 'content-type': 'text/csv' });
  extension.server.serve('http://api.test/gone.csv', '', {}, 404);
  const outcomes = await run(async () => [
    await new Promise((onload, onerror) =>
      GM_download({ url: 'http://api.test/report.csv', name: '../reports/a:b.csv', onload, onerror }),
    ),
    await GM.download(URL.createObjectURL(new Blob(['12345'])), 'blob.txt'),
    await GM.download('http://api.test/gone.csv').catch((error) => error),
  ]);
  expect(outcomes).toMatchObject([
    { loaded: 3 },
    {},
    { error: 'not_succeeded', details: expect.stringContaining('404') },
  ]);
  const saved = await extension.evaluate(() => chrome.downloads.search({ orderBy: ['startTime'] }));
  expect(saved.map(({ state, fileSize }) => [state, fileSize])).toEqual([
    ['complete', 3],
    ['complete', 5],
  ]);
});

test('GM_cookie reaches the page’s and @connect’s hosts, and asks for any other', async () => {
  await extension.context.clearCookies();
  const seen = await run(async () => {
    await GM.cookie.set({ name: 'own', value: '1', httpOnly: true });
    await GM.cookie.set({ url: 'http://api.test/', name: 'api', value: '2' });
    const listed = await new Promise((resolve) => GM_cookie.list({}, resolve));
    const before = await GM.cookie.list({ domain: 'api.test' });
    await new Promise((resolve) => GM_cookie('delete', { url: 'http://api.test/', name: 'api' }, resolve));
    return [listed, before, await GM.cookie.list({ url: 'http://api.test/' })];
  });
  expect(seen).toMatchObject([[{ name: 'own', httpOnly: true }], [{ name: 'api', value: '2' }], []]);

  const refused = run(() => GM.cookie.list({ domain: 'bank.test' }).catch(({ code }) => code));
  expect(await extension.answer('Deny')).toMatch(/cookies.*bank\.test/s);
  expect(await refused).toBe('denied');
});

test('GM_cookie lists a domain with its subdomains and paths, but no sibling that the script may not reach', async () => {
  await extension.context.clearCookies();
  const places = [
    ['.app.test', '/'],
    ['www.app.test', '/'],
    ['app.test', '/deep/path'],
    ['other.test', '/'],
  ];
  await extension.context.addCookies(places.map(([domain, path], n) => ({ name: `c${n}`, value: '1', domain, path })));
  const names = async (domain) => (await GM.cookie.list({ domain })).map(({ name }) => name).sort();
  expect(await run(names, 'app.test')).toEqual(['c0', 'c1', 'c2']);
  expect(await run(names, 'test')).toEqual(['c0', 'c1', 'c2']);
});
