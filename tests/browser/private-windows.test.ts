import { afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { skillMd, skillScript, userscript } from '../fixtures/sources.ts';
import { grants, startExtension, useExtension } from './support/extension.ts';
import {
  allowInPrivateWindows,
  closePrivateWindows,
  openPrivateProbe,
  openPrivateWindow,
} from './support/private-window.ts';

const extension = useExtension();
const stores = { normal: '0', private: '1' };
let normal;
let secret;

const listTabs = () => extension.evaluate(() => chrome.tabs.query({}));
const tabsAt = async (prefix) => (await listTabs()).filter(({ url }) => url.startsWith(prefix));
const focus = (windowId) => extension.evaluate((id) => chrome.windows.update(id, { focused: true }), windowId);
const cookiesSentTo = (host) => extension.server.requestsTo(host).map(({ headers }) => headers.cookie);

const readStore = (store, filter = {}) =>
  extension.evaluate((filter) => chrome.cookies.getAll(filter), { storeId: stores[store], ...filter });
const cookiesIn = async (store, domain) =>
  (await readStore(store, { domain })).map(({ name, value }) => `${name}=${value}`).sort();
const setCookie = (store, cookie) =>
  extension.evaluate((cookie) => chrome.cookies.set(cookie), { storeId: stores[store], ...cookie });

/** Gives a host the cookie `who` in each store. */
async function signIn(host) {
  for (const store of Object.keys(stores))
    await setCookie(store, { url: `http://${host}/`, name: 'who', value: store, sameSite: 'strict' });
}

const request = ({ run }, details) =>
  run(async (details) => {
    const { status, responseText } = await GM.xmlHttpRequest(details);
    return { status, responseText };
  }, details);

/** The Cookie header that a request arrives with. */
async function sentCookie(probe, url, details) {
  await request(probe, { url, ...details });
  return extension.server.requests.findLast((seen) => seen.url === url).headers.cookie;
}

beforeAll(async () => {
  await allowInPrivateWindows(extension);
  await extension.installProbe(
    'app',
    '@connect api.test',
    '@connect other.test',
    ...grants('GM_xmlhttpRequest', 'GM_download', 'GM_cookie', 'GM_notification', 'GM_openInTab', 'window.close'),
    ...grants('GM_saveTab', 'GM_getTabs', 'CAT.agent.dom', 'CAT.agent.skills'),
  );
});

beforeEach(async () => {
  await extension.context.clearCookies();
  normal = await extension.openProbe('app', 'http://app.test/normal');
  normal.tabId = (await tabsAt('http://app.test/normal'))[0].id;
  secret = await openPrivateProbe(extension, 'app', 'http://app.test/private');
  await signIn('api.test');
  extension.server.requests.length = 0;
});

afterEach(async () => {
  await closePrivateWindows(extension);
  await extension.closePages();
});

describe('a request', () => {
  test.each([
    [{}, 'who=STORE'],
    [{ anonymous: true }, undefined],
    [{ cookie: 'extra=1' }, 'who=STORE; extra=1'],
    [{ anonymous: true, cookie: 'extra=1' }, 'extra=1'],
    [{ headers: { Cookie: 'own=1' } }, 'own=1'],
    [{ headers: { Cookie: 'own=1' }, cookie: 'extra=1' }, 'own=1; extra=1'],
    [{ headers: { Cookie: '' } }, undefined],
    [{ headers: { Cookie: '' }, cookie: 'extra=1' }, 'who=STORE; extra=1'],
  ])('with %j sends %s', async (details, expected) => {
    expect(await sentCookie(secret, 'http://api.test/', details)).toBe(expected?.replace('STORE', 'private'));
    expect(await sentCookie(normal, 'http://api.test/', details)).toBe(expected?.replace('STORE', 'normal'));
  });

  test('keeps and sends cookies by the same rules as in a normal tab', async () => {
    const lines = [
      'host=a%20b',
      'wide="x=y"; Domain=api.test; Path=/; HttpOnly; SameSite=Strict',
      'deep=1; Path=/a/b; SameSite=lax',
      'odd=1; Path=a; Domain=; Expires=never',
      'safe=1; Path=/; Secure; SameSite=None',
      '__Host-ok=1; Path=/; Secure',
      '__Host-bad=1; Path=/a; Secure',
      'foreign=1; Domain=other.test',
      'suffix=1; Domain=test',
      'dated=1; Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT; Max-Age=3600',
      'twice=1',
      'twice=2',
      'gone=1',
      'gone=; Max-Age=0',
      'who=; Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
      'part=1; Path=/; Secure; SameSite=None; Partitioned',
      'nameless',
    ];
    const url = extension.server.serve('https://api.test/a/set', '', { 'set-cookie': lines });
    const targets = ['https://api.test/a/b/c', 'http://api.test/a/bc', 'https://sub.api.test/', 'https://other.test/'];
    const observe = async (store, probe) => {
      await request(probe, { url });
      const kept = (await readStore(store)).map(({ storeId, expirationDate, ...cookie }) => cookie);
      const sent = [];
      for (const target of targets) sent.push(await sentCookie(probe, target));
      return { kept, sent };
    };

    const inPrivate = await observe('private', secret);
    expect(await cookiesIn('normal')).toEqual(['who=normal']);
    expect(inPrivate.sent.slice(2)).toEqual(['wide="x=y"', undefined]);
    expect(inPrivate).toEqual(await observe('normal', normal));
  });

  test('has the cookies of each hop, with those that a redirect has set', async () => {
    await signIn('other.test');
    extension.server.serve('http://api.test/1', '', { location: 'http://other.test/2', 'set-cookie': 'hop=1' }, 302);
    extension.server.serve('http://other.test/2', '', { location: 'http://api.test/3' }, 307);
    await request(secret, { url: 'http://api.test/1' });
    expect(cookiesSentTo('api.test')).toEqual(['who=private', 'who=private; hop=1']);
    expect(cookiesSentTo('other.test')).toEqual(['who=private']);
    expect(await cookiesIn('normal', 'api.test')).toEqual(['who=normal']);
  });

  test('keeps no cookie if it is anonymous', async () => {
    const url = extension.server.serve('http://api.test/set', '', { 'set-cookie': 'who=nobody' });
    await request(secret, { url, anonymous: true });
    expect([await cookiesIn('private'), await cookiesIn('normal')]).toEqual([['who=private'], ['who=normal']]);
  });

  test('neither reads nor fills the HTTP cache', async () => {
    const url = extension.server.route('http://api.test/cached', ({ headers }, response) =>
      response.writeHead(200, { 'cache-control': 'max-age=3600' }).end(headers.cookie),
    );
    const fetchNormally = () => extension.evaluate(async (url) => (await fetch(url)).text(), url);
    await request(secret, { url });
    expect(await fetchNormally()).toBe('who=normal');
    expect((await request(secret, { url })).responseText).toBe('who=private');
  });

  test('does not use the HTTP login of the normal profile', async () => {
    const url = extension.server.route('http://other.test/auth/', ({ headers: { authorization } }, response) =>
      response.writeHead(authorization ? 200 : 401, { 'www-authenticate': 'Basic realm="a"' }).end(authorization),
    );
    await extension.open('http://me:pw@other.test/auth/');
    expect((await request(normal, { url })).status).toBe(200);
    expect((await request(secret, { url })).status).toBe(401);
    expect((await request(secret, { url, user: 'u', password: 'p' })).responseText).toBe('Basic dTpw');
  });

  test('of GM_download or for a notification’s image is private too', async () => {
    extension.server.serve('http://api.test/file', 'a', { 'set-cookie': 'file=1' });
    extension.server.serve('http://api.test/image', 'no picture', { 'set-cookie': 'image=1' });
    await secret.run(async () => {
      await GM.download('http://api.test/file', 'a.txt');
      GM_notification({ text: 'Hello', image: 'http://api.test/image' });
    });
    await expect
      .poll(() => extension.evaluate(async () => Object.keys(await chrome.notifications.getAll())))
      .toHaveLength(1);
    expect(cookiesSentTo('api.test')).toEqual(['who=private', 'who=private; file=1']);
    expect(await cookiesIn('private')).toEqual(['file=1', 'image=1', 'who=private']);
    expect(await cookiesIn('normal')).toEqual(['who=normal']);
  });
});

test('GM_cookie lists, sets and deletes in the store of its tab', async () => {
  const seen = await secret.run(async (storeId) => {
    const url = 'http://api.test/';
    const listed = await GM.cookie.list({ url, storeId });
    await GM.cookie.set({ url, storeId, name: 'new', value: '1' });
    await GM.cookie.delete({ url, storeId, name: 'who' });
    return listed;
  }, stores.normal);
  expect(seen).toMatchObject([{ value: 'private' }]);
  expect(await cookiesIn('private')).toEqual(['new=1']);
  expect(await normal.run(() => GM.cookie.list({ url: 'http://api.test/' }))).toMatchObject([{ value: 'normal' }]);
});

test('a skill is approved in a normal window, and then acts for the page that calls it', async () => {
  const body = `await GM.xmlHttpRequest({ url: 'http://api.test/' });
    await CAT.agent.dom.navigate('http://opened.test/' + args.from);
    GM_openInTab('http://opened.test/gm/' + args.from);
    return (await CAT.agent.dom.listTabs()).map(({ url }) => url).filter((url) => url.includes('app.test'));`;
  const script = skillScript(
    'main',
    body,
    '@param from string',
    ...grants('GM_xmlhttpRequest', 'GM_openInTab', 'CAT.agent.dom'),
  );
  await secret.run((parts) => CAT.agent.skills.install(...parts), [skillMd('job'), [script]]);
  const call = ({ run }, from) => run((from) => CAT.agent.skills.call('job', 'main', { from }), from);

  const called = call(secret, 'private');
  await extension.prompt();
  expect(await tabsAt(extension.url('approval'))).toMatchObject([{ incognito: false }]);
  await extension.answer('Always allow');
  for (const _ of ['api.test', 'opened.test', 'the list of tabs']) await extension.answer('Always allow');
  expect(await called).toEqual(['http://app.test/private']);
  await focus(secret.windowId);
  expect(await call(normal, 'normal')).toEqual(['http://app.test/normal']);

  expect(cookiesSentTo('api.test')).toEqual(['who=private', 'who=normal']);
  await expect.poll(() => tabsAt('http://opened.test/')).toHaveLength(4);
  for (const { url, incognito } of await tabsAt('http://opened.test/')) expect(incognito).toBe(url.endsWith('private'));
});

describe('GM_openInTab', () => {
  const opened = () => tabsAt('http://opened.test/');

  test('opens in the private window, whichever is in front', async () => {
    await normal.page.bringToFront();
    await secret.run(() => void GM_openInTab('http://opened.test/'));
    await expect.poll(opened).toMatchObject([{ windowId: secret.windowId, openerTabId: secret.tabId }]);
  });

  test('stays private when its tab is in a popup window', async () => {
    const [popup] = await Promise.all([
      extension.context.waitForEvent('page'),
      secret.page.evaluate(() => void open('/popup', '', 'popup')),
    ]);
    await popup.waitForFunction(() => window.probes);
    await secret.page.close();
    await popup.evaluate(() => probes.app('() => void GM_openInTab("http://opened.test/")'));
    await expect.poll(opened).toMatchObject([{ incognito: true }]);
  });
});

test('GM_getTabs keeps private and normal tabs apart', async () => {
  await secret.run(() => GM.saveTab({ from: 'private' }));
  await normal.run(() => GM.saveTab({ from: 'normal' }));
  expect(await secret.run(() => GM.getTabs())).toEqual({ [secret.tabId]: { from: 'private' } });
  expect(await normal.run(() => GM.getTabs())).toEqual({ [normal.tabId]: { from: 'normal' } });
});

describe('CAT.agent.dom', () => {
  const tryAll = (tabId) => {
    const { dom } = CAT.agent;
    const calls = [
      dom.readPage({ tabId }),
      dom.screenshot({ tabId }),
      dom.click('body', { tabId }),
      dom.fill('input', 'a', { tabId }),
      dom.scroll('down', { tabId }),
      dom.waitFor('body', { tabId }),
      dom.executeScript('return 1', { tabId }),
      dom.startMonitor(tabId),
      dom.navigate('http://opened.test/', { tabId }),
    ];
    return Promise.all(calls.map((call) => call.catch(({ code }) => code)));
  };

  test('does not reach across', async () => {
    expect(new Set(await normal.run(tryAll, secret.tabId))).toEqual(new Set(['not_found']));
    expect(new Set(await secret.run(tryAll, normal.tabId))).toEqual(new Set(['not_found']));
  });

  test('takes the active tab of the caller’s own kind, whichever window is in front', async () => {
    const activePath = () => CAT.agent.dom.executeScript('return location.pathname');
    await focus(secret.windowId);
    expect(await normal.run(activePath)).toBe('/normal');
    await focus((await tabsAt('http://app.test/normal'))[0].windowId);
    expect(await secret.run(activePath)).toBe('/private');
  });
});

describe('a link in a private tab', () => {
  const follow = (url) => secret.page.evaluate((url) => location.assign(url), url);
  const privateUrls = async () => (await listTabs()).filter(({ incognito }) => incognito).map(({ url }) => url);

  async function findReview() {
    await expect.poll(() => tabsAt(extension.url('install'))).toMatchObject([{ incognito: false }]);
    const find = () => extension.context.pages().find((page) => page.url().startsWith(extension.url('install')));
    await expect.poll(find).toBeDefined();
    await find().getByRole('button', { name: 'Install', exact: true }).waitFor();
    return find();
  }

  test('to a userscript is reviewed in a normal window, without that window’s cookies', async () => {
    const url = extension.server.serve('http://api.test/a.user.js', userscript('Linked', ''), {
      'set-cookie': 'who=seen',
    });
    await follow(`${url}?a=1#top`);
    const review = await findReview();
    expect(await privateUrls()).toEqual(['http://app.test/private']);
    expect(cookiesSentTo('api.test')).toEqual(['who=private']);
    expect(await cookiesIn('private')).toEqual(['who=seen']);
    expect(await cookiesIn('normal')).toEqual(['who=normal']);

    await review.getByRole('button', { name: 'Install', exact: true }).click();
    await expect.poll(() => extension.api('userscripts.list')).toHaveLength(2);

    await review.reload();
    await review.getByRole('button', { name: 'Reinstall' }).waitFor();
    await (await extension.open(`${url}?a=1`)).getByRole('heading', { name: 'Linked' }).waitFor();
    expect(cookiesSentTo('api.test')).toEqual(['who=private', 'who=seen', 'who=normal']);
  });

  test('to a skill closes the tab that was opened for it, and the skill’s files come privately', async () => {
    const { name, code } = skillScript('main', 'return 1');
    const type = { 'content-type': 'text/plain' };
    extension.server.serve(`http://api.test/s/scripts/${name}`, code);
    extension.server.serve('http://api.test/s/SKILL.cat.md', skillMd('linked', `scripts: [${name}]`), type);
    const url = extension.server.serve(
      'http://other.test/moved.cat.md',
      '',
      { location: 'http://api.test/s/SKILL.cat.md' },
      302,
    );
    await secret.page.evaluate((url) => void open(url), url);
    await findReview();
    await expect.poll(privateUrls).toEqual(['http://app.test/private']);
    expect(cookiesSentTo('api.test')).toEqual(['who=private', 'who=private']);
  });

  test('to a skill on GitHub’s file host asks github.com privately too', async () => {
    const url = extension.server.serve(
      'https://raw.githubusercontent.com/o/r/main/a.cat.md',
      '',
      { 'content-type': 'text/plain' },
      404,
    );
    extension.server.serve('https://github.com/o/r/raw/main/a.cat.md', skillMd('hub'), {
      'content-type': 'text/plain',
    });
    for (const value of ['normal', 'private'])
      await setCookie(value, { url: 'https://github.com/', name: 'who', value });
    await follow(url);
    await findReview();
    expect(cookiesSentTo('github.com')).toEqual(['who=private']);
  });

  test('leaves the last private tab open', async () => {
    await closePrivateWindows(extension);
    const url = extension.serveUserscript(userscript('Alone', ''));
    await extension.evaluate((url) => chrome.windows.create({ url, incognito: true }), url);
    await findReview();
    await expect.poll(privateUrls).toEqual(['about:blank']);
  });

  test('to a web page that is named like a script opens it there', async () => {
    const url = extension.server.serve('http://api.test/view/a.user.js', '<h1>Code</h1>', {
      'content-type': 'text/html',
    });
    // As for any link from another site, a strict cookie would stay behind.
    await setCookie('private', { url: 'http://api.test/', name: 'who', value: 'private', sameSite: 'lax' });
    await follow(`${url}#L9`);
    await expect.poll(privateUrls).toEqual([`${url}#L9`]);
    await secret.page.getByRole('heading', { name: 'Code' }).waitFor();
    expect(new Set(cookiesSentTo('api.test'))).toEqual(new Set(['who=private']));
    await expect.poll(() => extension.evaluate(() => chrome.declarativeNetRequest.getSessionRules())).toEqual([]);
    expect(await tabsAt(extension.url('install'))).toEqual([]);

    await secret.page.evaluate(() => history.back());
    await expect.poll(privateUrls).toEqual(['http://app.test/private']);
  });

  test('wakes the service worker, which no other page load does', async () => {
    const workers = () => extension.evaluate(() => chrome.runtime.getContexts({ contextTypes: ['BACKGROUND'] }));
    await closePrivateWindows(extension);
    await normal.page.close();
    secret = await openPrivateWindow(extension, 'http://plain.test/');
    await expect.poll(() => extension.stopServiceWorker().then(workers)).toEqual([]);

    await expect(secret.page.goto('http://plain.test:81/')).rejects.toThrow();
    await secret.page.waitForURL(/^chrome-error:/);
    await secret.page.goto('http://plain.test/next');
    expect(await workers()).toEqual([]);
    await follow(extension.serveUserscript(userscript('Waking', '')));
    await findReview();
  });
});

test('the popup of a private window lists its scripts, and its links open in a normal window', async () => {
  await secret.run(() => {});
  await focus(secret.windowId);
  await extension.evaluate((windowId) => chrome.action.openPopup({ windowId }), secret.windowId);
  const clickLink = () =>
    extension.evaluate(() => {
      const link = chrome.extension.getViews({ type: 'popup' })[0]?.document.querySelector('li a');
      link?.click();
      return link?.textContent;
    });
  await expect.poll(clickLink).toBe('app');
  await expect.poll(() => tabsAt(extension.url('options'))).toMatchObject([{ incognito: false, active: true }]);
});

test('network rules of other owners are left alone', async () => {
  const rule = { id: 500, condition: { urlFilter: 'unused.test' }, action: { type: 'allow' } };
  await extension.evaluate((rule) => chrome.declarativeNetRequest.updateSessionRules({ addRules: [rule] }), rule);
  await extension.stopServiceWorker();
  normal = await extension.openProbe('app');
  expect(await sentCookie(normal, 'http://other.test/', { cookie: 'a=1' })).toBe('a=1');
  await expect
    .poll(() => extension.evaluate(() => chrome.declarativeNetRequest.getSessionRules()))
    .toMatchObject([{ id: 500 }]);
  await extension.evaluate(() => chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [500] }));
});

test('with only a private window open, a prompt and a review each get a normal one', async () => {
  const alone = await startExtension();
  await allowInPrivateWindows(alone);
  await alone.installProbe('app', ...grants('GM_xmlhttpRequest'));
  const probe = await openPrivateProbe(alone, 'app');
  const worker = alone.context.serviceWorkers().at(-1);
  const normalUrls = () =>
    worker.evaluate(async () =>
      (await chrome.tabs.query({})).filter(({ incognito }) => !incognito).map(({ url }) => url),
    );
  const closeNormalPages = async () => {
    await Promise.all(
      alone.context
        .pages()
        .filter((page) => page !== probe.page)
        .map((page) => page.close()),
    );
    await expect.poll(normalUrls).toEqual([]);
  };

  await closeNormalPages();
  expect(await alone.approved(request(probe, { url: 'http://api.test/' }))).toMatchObject({ status: 200 });

  await closeNormalPages();
  const url = alone.serveUserscript(userscript('Linked', ''));
  await Promise.all([alone.context.waitForEvent('page'), probe.page.evaluate((url) => location.assign(url), url)]);
  await expect.poll(normalUrls).toEqual([`${alone.url('install')}?url=${url}`]);
});

test('a script knows its kind of tab from the start, and @run-in keeps it to one', async () => {
  for (const kind of ['normal', 'incognito']) {
    const tags = ['@match http://kinds.test/*', '@run-at document-start', `@run-in ${kind}-tabs`];
    await extension.install(userscript(kind, `(window.ran ??= []).push(['${kind}', GM_info.isIncognito]);`, ...tags));
  }
  const [open, { page }] = [
    await extension.open('http://kinds.test/'),
    await openPrivateWindow(extension, 'http://kinds.test/'),
  ];
  expect([await open.evaluate('ran'), await page.evaluate('ran')]).toEqual([
    [['normal', false]],
    [['incognito', true]],
  ]);
});
