import { afterEach, beforeAll, expect, test } from 'vitest';
import { userscript } from '../fixtures/sources.ts';
import { readReport, report, useExtension } from './support/extension.ts';

const extension = useExtension();
afterEach(() => extension.closePages());

beforeAll(async () => {
  const html = `<div id=settings></div><iframe name=inner srcdoc=""></iframe><script>
    var config = { a: 1 };
    var slice = Array.prototype.slice;
    window.method = { whose() { return this === window; } }.whose;
    const native = setTimeout;
    setTimeout = function (...args) { return native.apply(this, args); };
    EventTarget.prototype.added = 'by the page';
    Object.prototype.polluted = 'yes';
    console.log = () => {};
  </script>`;
  extension.server.serve('http://own.test/', html);
  await extension.installProbe('own', '@grant GM_log');
});

const inScript = async (action) => (await extension.openProbe('own')).run(action);

test('the browser’s functions work with any `this`, also where the page has wrapped them', async () => {
  const results = await inScript(async () => {
    const kept = { setTimeout, atob, getComputedStyle, structuredClone, dispatchEvent };
    class Client extends EventTarget {
      send = fetch;
    }
    let heard = 0;
    document.body.addEventListener('x', () => heard++);
    window.dispatchEvent.call(document.body, new Event('x'));
    return [
      await new Promise((resolve) => kept.setTimeout(resolve, 0, 'timer')),
      (await new Client().send('/')).status,
      kept.atob('YQ=='),
      kept.getComputedStyle(document.body).display,
      kept.structuredClone(2),
      kept.dispatchEvent(new Event('y')),
      heard,
    ];
  });
  expect(results).toEqual(['timer', 200, 'a', 'block', 2, true, 1]);
});

test('the page’s globals are still read through it, and its functions keep their `this`', async () => {
  const results = await inScript(() => [
    window.config.a,
    window.slice.call('ab'),
    window.method(),
    window.added,
    window.inner === unsafeWindow[0],
  ]);
  expect(results).toEqual([1, ['a', 'b'], true, 'by the page', true]);
});

test('what a real window keeps, it keeps, and what can be replaced stays private', async () => {
  const results = await inScript(() => {
    const fixed = ['top', 'window', 'document', 'history', 'localStorage', 'undefined'];
    const before = fixed.map((name) => window[name]);
    for (const name of [...fixed, 'innerWidth', 'self']) window[name] = 1;
    return [
      fixed.filter((name, index) => window[name] !== before[index]),
      window.innerWidth,
      window.self,
      unsafeWindow.innerWidth > 1,
    ];
  });
  expect(results).toEqual([[], 1, 1, true]);
});

test('neither an element’s id nor Object.prototype shows as a property, though the bare name still works', async () => {
  const results = await inScript(() => {
    const before = [typeof window.settings, 'settings' in window, settings.tagName, typeof window.polluted];
    window.settings = window.settings || { own: true };
    return [...before, settings.own, unsafeWindow.settings.tagName, typeof window.hasOwnProperty];
  });
  expect(results).toEqual(['undefined', false, 'DIV', 'undefined', true, 'DIV', 'function']);
});

test('a page that mutes its console does not mute the script, which can still hear the page', async () => {
  const { page, run } = await extension.openProbe('own');
  const lines = [];
  page.on('console', (line) => lines.push(line.text()));
  const heard = await run(() => {
    console.log('from the script');
    const heard = [];
    console.warn = (text) => heard.push(text);
    unsafeWindow.console.warn('from the page');
    return heard;
  });
  expect({ lines, heard }).toEqual({ lines: ['from the script'], heard: ['from the page'] });
});

test.each(['none', 'GM_log'])(
  'a library’s global reaches the code that it generates, with @grant %s',
  async (grant) => {
    // As Vue's build for a <script> is made, and compiles a template.
    const library = `/** var notThis = 1 */\n// var norThis = 2\nvar View = (function (exports) {
    exports.text = (value) => '<' + value + '>';
    exports.compile = (template) => new Function('const _View = View; return (data) => _View.text(data.' + template + ')')();
    return exports;
  })({});`;
    const url = extension.server.serve('http://cdn.test/view.js', library);
    const body = report(
      `[View.compile('a')({ a: 1 }), typeof window.View, (() => {}) instanceof Function, Function('a', 'return a')(2)]`,
    );
    await extension.install(
      userscript(`View ${grant}`, body, `@match http://view.test/${grant}`, `@grant ${grant}`, `@require ${url}`),
    );
    const page = await extension.open(`http://view.test/${grant}`);
    expect(await readReport(page)).toEqual(['<1>', grant === 'none' ? 'undefined' : 'object', true, 2]);
    expect(await page.evaluate('typeof View')).toBe('undefined');
  },
);

test.each([[[]], [['@grant GM_getValue']], [['@inject-into content']]])(
  'the browser’s view of an XML file stays, with %j',
  async (tags) => {
    const url = `http://xml.test/${encodeURIComponent(tags.join())}`;
    extension.server.serve(url, '<a><b>text</b></a>', { 'content-type': 'application/xml' });
    await extension.install(userscript(`XML ${tags}`, 'console.info("ran")', `@match ${url}`, ...tags));
    const page = await extension.open('about:blank');
    await Promise.all([page.waitForEvent('console', (line) => line.text() === 'ran'), page.goto(url)]);
    await page.waitForFunction(() => document.querySelector('.pretty-print'));
    expect(await page.evaluate(() => document.querySelector('.pretty-print').textContent)).toContain('<b>text</b>');
  },
);
