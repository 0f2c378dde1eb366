import { beforeAll, expect, test } from 'vitest';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
});

test('a script answers to its @name, and to its file name with or without .js', async () => {
  await skills.install(skillMd('named'), [
    { ...skillScript('first', 'return 1'), name: 'second.js' },
    { ...skillScript('second', 'return 2'), name: 'other.js' },
  ]);
  const results = await Promise.all(
    ['first', 'second.js', 'second', 'other', 'other.js'].map((name) => skills.call('named', name)),
  );
  expect(results).toEqual([1, 1, 2, 2, 2]);
  expect((await failure(skills.call('named', 'third'))).message).toBe(
    'Script "third" not found in skill "named". Its scripts: first, second.',
  );
});

test('undeclared parameters are dropped with a warning', async () => {
  await skills.installScript('picky', 'return args', '@param tags array', '@param where object');
  expect(await skills.call('picky', 'main', { tags: '["a"]', where: { x: 1 }, colour: 'red' })).toEqual({
    tags: ['a'],
    where: { x: 1 },
  });
  await expect
    .poll(() => skills.logs)
    .toContain('warning: [picky/main] Dropped parameters that no @param declares: colour.');
});

test.each([
  ['assign to args', 'args = { a: 1 }; return args.a', 1],
  ['declare its own args', 'const args = arguments[0]; return args', {}],
  ['be sloppy', 'undeclared = 1; with ({ b: 2 }) return undeclared + b', 3],
  ['use the global as this and as window', 'return this === globalThis && window === this', true],
  ['read GM_info', 'return GM_info.script.name', 'main'],
  ['use crypto.subtle', 'return (await crypto.subtle.digest("SHA-256", new Uint8Array(1))).byteLength', 32],
  [
    'parse XML',
    `return new DOMParser().parseFromString('<a xmlns="u"><b>1</b></a>', 'text/xml').getElementsByTagNameNS('u', 'b')[0].textContent`,
    '1',
  ],
])('a script can %s', async (_, body, result) => {
  expect(await skills.run('able', body, '@grant none')).toEqual(result);
});

test('CAT_CONFIG is frozen, has the defaults, and says where to set what is missing', async () => {
  const config = ['config:', '  days: { type: number, default: 2 }', '  city: { title: City, required: true }'];
  await skills.install(skillMd('weather', ...config), [
    skillScript('main', 'CAT_CONFIG.days = 9; CAT_CONFIG = 0; return [Object.isFrozen(CAT_CONFIG), CAT_CONFIG]'),
  ]);
  const error = await failure(skills.call('weather', 'main'));
  expect(error.code).toBe('config_missing');
  expect(error.message).toContain('"city"');
  expect(error.message).toContain(`${extension.url('options')}#/skills`);

  await extension.configure('weather', (form) => form.getByLabel('City').fill('Lund'));
  expect(await skills.call('weather', 'main')).toEqual([true, { days: 2, city: 'Lund' }]);
  await extension.configure('weather', (form) => form.getByLabel('days').fill('5'));
  expect(await skills.call('weather', 'main')).toEqual([true, { days: 5, city: 'Lund' }]);
});

test('Blob, Date, Map, undefined and cycles travel as themselves, both ways', async () => {
  await skills.installScript('mirror', 'return args.value', '@param value object');
  const seen = await skills.page.evaluate(async () => {
    const sent = {
      blob: new Blob(['hi'], { type: 'text/plain' }),
      date: new Date(5),
      map: new Map([[1, 2n]]),
      none: undefined,
    };
    sent.self = sent;
    const { value } = await send('call', ['mirror', 'main', { value: sent }]);
    return [
      await value.blob.text(),
      value.blob.type,
      value.date.getTime(),
      value.map.get(1),
      'none' in value,
      value.self === value,
    ];
  });
  expect(seen).toEqual(['hi', 'text/plain', 5, 2n, true, true]);
  expect(await skills.run('nothing', '')).toBeUndefined();
});

test('a Blob outlives the Worker that made it, and may pass the size limit', async () => {
  await skills.installScript(
    'blobs',
    '(async () => { for (;;) await null; })(); return new Blob([new Uint8Array(40 * 2 ** 20).fill(7)])',
  );
  await skills.page.evaluate(async () => {
    window.blob = (await send('call', ['blobs', 'main'])).value;
  });
  await extension.untilCalm();
  expect(await skills.page.evaluate(async () => [blob.size, (await blob.bytes()).at(-1)])).toEqual([40 * 2 ** 20, 7]);
});

test.each([
  ['a function', 'return { run() {} }'],
  ['a symbol', 'return Symbol()'],
  ['a stream', 'return new Blob([]).stream()'],
  ['a WebAssembly module', 'return new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))'],
  [
    'a WebAssembly module inside an error',
    'return new Error("", { cause: new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])) })',
  ],
  ['a getter that throws', 'return { get bad() { throw new Error("no") } }'],
  ['a very deep object', 'let deep = {}; for (let i = 0; i < 1e5; i++) deep = { deep }; return deep'],
])('%s as the result rejects, long before the deadline', async (_, body) => {
  expect(await failure(skills.run('odd', body))).toMatchObject({
    code: 'unsendable',
    message: expect.stringContaining('cannot be sent'),
  });
});

test('a result may be nested 500 deep', async () => {
  await skills.installScript(
    'deep',
    'let deep = 1; for (let i = 0; i < args.depth; i++) deep = { deep }; return deep',
    '@param depth number',
  );
  const call = (depth) =>
    skills.page.evaluate(async (depth) => {
      const { value, error } = await send('call', ['deep', 'main', { depth }]);
      return error?.message ?? JSON.stringify(value).match(/deep/g).length;
    }, depth);
  expect(await call(500)).toBe(500);
  expect(await call(501)).toContain('more than 500 deep');
});

test.each([
  ['at once', '\nthrow new TypeError("bad")'],
  ['after an await', 'await null;\nthrow new TypeError("bad")'],
  ['in a timer', 'await new Promise(() => setTimeout(() => {\nthrow new TypeError("bad") }))'],
])('a throw %s has the file name and the true line', async (_, body) => {
  await skills.install(skillMd('thrower'), [skillScript('e', body)]);
  const error = await failure(skills.call('thrower', 'e'));
  expect(error).toMatchObject({ isError: true, name: 'TypeError', message: 'bad', code: 'script_error' });
  expect(error.stack).toMatch(/^TypeError: bad\n {4}at e\.js:5:\d+$/);
});

test('line numbers survive a BOM, a shebang and Windows line ends', async () => {
  const { code } = skillScript('e', 'null.x');
  await skills.install(skillMd('saved'), [
    { name: 'my e.js', code: `\uFEFF#!/usr/bin/env node\n${code}`.replaceAll('\n', '\r\n') },
  ]);
  expect((await failure(skills.call('saved', 'e'))).stack).toContain('my%20e.js:5');
});

test('what is thrown need not be an Error', async () => {
  expect(await failure(skills.run('plain', 'throw "oops"'))).toMatchObject({ isError: true, message: 'oops' });
  expect((await failure(skills.run('plain', 'throw { status: 404 }'))).message).toBe('{"status":404}');
});

test('a burst of calls each gets its own result', async () => {
  await skills.installScript(
    'burst',
    'await new Promise((done) => setTimeout(done, args.n % 3)); return args.n * 2',
    '@param n number',
  );
  const results = await skills.page.evaluate(() =>
    Promise.all(Array.from({ length: 200 }, async (_, n) => (await send('call', ['burst', 'main', { n }])).value)),
  );
  expect(results).toEqual(Array.from({ length: 200 }, (_, n) => n * 2));
});
