import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import cases from '../fixtures/cases/userscripts.json';
import { userscript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { grants, readReport, report, useExtension } from './support/extension.ts';

const extension = useExtension();
/** One tab serves all the cases of matching, as a new one is slow to open. */
let matchingPage;
afterEach(() => extension.closePages(matchingPage));

const reportFrom = async (url) => readReport(await extension.open(url));

test('a script runs in the page’s world, with GM_info, await and return', async () => {
  extension.server.serve('http://basic.test/', '<script>var fromPage = 1</script>');
  const body = `await null; ${report('[fromPage, GM_info.script.name, GM_info.script.version, GM_info.scriptHandler, GM_info.scriptMetaStr]')} return;`;
  const code = userscript('Basic "one"', body, '@version 1.5', '@match http://basic.test/*');
  await extension.install(code);
  expect(await reportFrom('http://basic.test/')).toEqual([
    1,
    'Basic "one"',
    '1.5',
    'Skillmonkey',
    code.replace(`\n${body}`, ''),
  ]);
});

test.each([
  ['eval', `eval(atob('${btoa('GM_info')}'))`],
  ['escape', '\\u0047M_info'],
])('a script without grants has GM_info though it names it only by an %s', async (name, info) => {
  await extension.install(userscript(name, report(`${info}.scriptHandler`), `@match http://${name}.test/*`));
  expect(await reportFrom(`http://${name}.test/`)).toBe('Skillmonkey');
});

test('where the browser reads a pattern more widely, the script’s own rule decides', async () => {
  await extension.install(userscript('Folder', 'window.inFolder = true', '@match http://wide.test/a/*'));
  const body = `${report('[window.inFolder, await GM.getValue("a", 1)]')}`;
  await extension.install(userscript('Site', body, '@match http://wide.test/*', '@grant GM.getValue'));
  expect(await reportFrom('http://wide.test/a/')).toEqual([true, 1]);
  expect(await reportFrom('http://wide.test/a')).toEqual([null, 1]);
  expect(await reportFrom('http://wide.test./a/')).toEqual([true, 1]);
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
  expect(await reportFrom('http://twice.test/')).toBe(2);
  expect((await extension.readStoredCode()).filter((code) => code.includes('Twice'))).toHaveLength(2);
});

test('a script that throws has its true line, and stops no other', async () => {
  await extension.install(userscript('Broken', 'null.x', '@match http://mixed.test/*'));
  await extension.install(userscript('Sound', report('"ran"'), '@match http://mixed.test/*'));
  const error = extension.context.waitForEvent('weberror');
  expect(await reportFrom('http://mixed.test/')).toBe('ran');
  expect((await error).error().stack).toContain('Broken.user.js:5');
});

describe('the skills grant', () => {
  test('without it there is no CAT, and with it the page still sees none', async () => {
    await extension.install(
      userscript('Ungranted', report('typeof CAT'), '@match http://granted.test/*', '@grant GM_log'),
    );
    await extension.driver('granted');
    expect(await reportFrom('http://granted.test/')).toBe('undefined');
    const page = await extension.open('http://granted.test/');
    expect(await page.evaluate(() => [typeof CAT, typeof GM_info, typeof chrome.runtime])).toEqual([
      'undefined',
      'undefined',
      'undefined',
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

test('scripts run in the order of the list, across worlds, also those that wait for values', async () => {
  const kinds = [
    ['@grant GM_getValue', '@grant GM.setValue'],
    ['@grant none'],
    ['@grant CAT.agent.skills'],
    ['@inject-into content'],
  ];
  const ids = {};
  for (const moment of ['start', 'end']) {
    for (const [n, tags] of kinds.entries()) {
      const body = `document.documentElement.title += '${moment}${n} '; if (GM.setValue) { await GM.setValue('at', Math.random()); ${report(1)} }`;
      ids[moment + n] = await extension.install(
        userscript(`Order ${moment}${n}`, body, '@match http://order.test/*', `@run-at document-${moment}`, ...tags),
      );
    }
  }
  const order = async () => {
    const page = await extension.open('http://order.test/');
    await page.waitForSelector('html[data-report][title*=end3]', { state: 'attached' });
    return page.locator('html').getAttribute('title');
  };
  // The first script's write changes its registration, which the browser then moves last.
  for (let load = 0; load < 3; load++) expect(await order()).toBe('start0 start1 start2 start3 end0 end1 end2 end3 ');
  await extension.api('userscripts.move', { id: ids.start3, targetId: ids.start0 });
  await extension.api('userscripts.move', { id: ids.end0, targetId: ids.end2 });
  expect(await order()).toBe('start3 start0 start1 start2 end1 end2 end0 end3 ');
});

test('no odd pattern keeps its script or any other from running', async () => {
  const { port } = extension.server;
  const odd = [
    ...[
      '*://*:1/*',
      'http://a..b/*',
      'http://.odd.test/*',
      'http://*./*',
      'http://*.1/*',
      'http://*.0.0.2/*',
      'http://1.2.3.4.5/*',
    ],
    ...[
      'http://a_b.test/*',
      'http://[::2]:1/*',
      'http://odd.test/%zz \\^$*',
      'file://*',
      'http://odd.test:0/*',
      'http://odd.test:080/x',
    ],
  ];
  const tags = odd.flatMap((pattern) => [`@match ${pattern}`, `@include ${pattern}`]);
  const id = await extension.install(
    userscript('Odd', report('location.port'), `@match *://127.0.0.1:${port}/*`, ...tags, '@grant GM_setValue'),
  );
  expect(await reportFrom(`http://127.0.0.1:${port}/`)).toBe(String(port));
  await extension.api('userscripts.remove', { ids: [id] });
});

test('a script runs in frames unless it has @noframes', async () => {
  extension.server.serve('http://outer.test/', '<iframe src="http://inner.test/"></iframe>');
  await extension.install(
    userscript('Top only', 'document.body.append("top only")', '@match http://inner.test/*', '@noframes'),
  );
  await extension.install(userscript('Framed', report('document.body.textContent'), '@match http://inner.test/*'));
  expect(await readReport((await extension.open('http://outer.test/')).frameLocator('iframe'))).toBe('');
  expect(await reportFrom('http://inner.test/')).toBe('top only');
});

test('an isolated script shares the DOM and not the variables, and has eval', async () => {
  extension.server.serve('http://apart.test/', '<script>var fromPage = 1</script><p>Text</p>');
  await extension.install(
    userscript(
      'Apart',
      report('[typeof fromPage, document.body.innerText, eval("2"), typeof chrome.runtime?.connect]'),
      '@match http://apart.test/*',
      '@sandbox DOM',
    ),
  );
  expect(await reportFrom('http://apart.test/')).toEqual(['undefined', 'Text', 2, 'undefined']);
});

test('an unwrapped script declares globals, and keeps its exclusions', async () => {
  await extension.install(
    userscript('Bare', 'let declared = 1;', '@match http://bare.test/*', '@unwrap', '@run-at document-start'),
  );
  await extension.install(
    userscript(
      'Guarded',
      'var guarded = 2;',
      '@match http://bare.test/*',
      '@exclude *off',
      '@unwrap',
      '@run-at document-start',
    ),
  );
  const globalsAt = async (url) => (await extension.open(url)).evaluate('[declared, window.guarded]');
  expect(await globalsAt('http://bare.test/')).toEqual([1, 2]);
  expect(await globalsAt('http://bare.test/off')).toEqual([1, undefined]);
});

test('a context-menu script waits for its menu entry', async () => {
  await extension.install(
    userscript('On demand', 'document.body.append("ran ")', '@match http://demand.test/*', '@run-at context-menu'),
  );
  await extension.install(userscript('Witness', report(1), '@match http://demand.test/*'));
  const page = await extension.open('http://demand.test/');
  await readReport(page);
  expect(await page.locator('body').textContent()).toBe('');

  // No tool can click the browser's own menu. The update fails unless the entry is there.
  const { token } = (await extension.readTable('userscripts')).find(({ metadata }) => metadata.name === 'On demand');
  await extension.context.serviceWorkers()[0].evaluate(async (menuItemId) => {
    await chrome.contextMenus.update(menuItemId, {});
    const [tab] = await chrome.tabs.query({ url: 'http://demand.test/*' });
    for (let click = 0; click < 2; click++) chrome.contextMenus.onClicked.dispatch({ menuItemId, frameId: 0 }, tab);
  }, token);
  await expect.poll(() => page.locator('body').textContent()).toBe('ran ran ');
});

describe('@require and @resource', () => {
  test('the real jQuery works for the script, and stays off the page', async () => {
    const url = extension.server.serve(
      'http://cdn.test/jquery.js',
      readFileSync('node_modules/jquery/dist/jquery.min.js'),
    );
    const body = `$(() => { $('<p>').text('Hi').appendTo('body').on('click', () => { ${report('[$("p").text(), typeof unsafeWindow.jQuery]')} }).trigger('click'); })`;
    await extension.install(userscript('jQuery', body, '@match http://jq.test/*', `@require ${url}`, '@grant GM_log'));
    expect(await reportFrom('http://jq.test/')).toEqual(['Hi', 'undefined']);
  });

  test('libraries run in order in the script’s scope, and resources are there at once', async () => {
    const digest = (algorithm, text) => createHash(algorithm).update(text).digest('hex');
    extension.server.serve('http://scripts.test/one.js', 'const order = [GM_info.script.name] // no line end');
    extension.server.serve('http://cdn.test/a.css', 'p::after { content: "茶" }', { 'content-type': 'text/css' });
    const tags = [
      `@require one.js#md5=${digest('md5', 'const order = [GM_info.script.name] // no line end')}`,
      '@require data:text/javascript,order.push(2)',
      `@resource css http://cdn.test/a.css#sha256=${digest('sha256', 'p::after { content: "茶" }')}`,
      ...grants('GM_getResourceText', 'GM.getResourceUrl'),
    ];
    const body = report(
      `[order, GM_getResourceText('css'), await (await fetch(await GM.getResourceUrl('css'))).text(), GM_getResourceText('none')]`,
    );
    await extension.install(userscript('Assets', body, '@match http://assets.test/*', ...tags));
    expect(await reportFrom('http://assets.test/')).toEqual([
      ['Assets', 2],
      'p::after { content: "茶" }',
      'p::after { content: "茶" }',
      null,
    ]);
  });

  test('a file that fails its hash refuses the install', async () => {
    const tag = `@resource x ${extension.server.serve('http://cdn.test/x.txt', 'x')}#sha256=00`;
    const error = await failure(extension.install(userscript('Tampered', '', '@match http://a.test/*', tag)));
    expect(error.message).toMatch(/user\.js:4: @resource .* fails its #sha256/);
  });
});

describe('by real navigation', () => {
  beforeAll(async () => {
    for (const { id, header } of cases)
      await extension.install(`${header.replace(/@name\s+/, `$&${id} `)}\n(window.ran ??= []).push('${id}');`);
    // Registered last, so once it has run every other script has had its turn.
    await extension.install(userscript('Last', 'window.done = true', '@match *://*/*'));
  });

  test.each(cases)('$id: $about', async ({ id, url, runs }) => {
    matchingPage ??= await extension.context.newPage();
    const page = matchingPage;
    // An address that differs from the last only in its fragment would not load.
    if (page.url().split('#')[0] === new URL(url).href.split('#')[0]) await page.goto('about:blank');
    await page.goto(url);
    await page.waitForFunction(() => window.done);
    expect(await page.evaluate((id) => window.ran?.includes(id) ?? false, id)).toBe(runs);
  });
});
