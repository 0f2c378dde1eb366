import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as XLSX from '@e965/xlsx';
import JSZip from 'jszip';
import { beforeAll, expect, test } from 'vitest';
import { docxOf, pdfOf } from '../fixtures/documents.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app', '@connect cdn.test');
});

const onCdn = (name, code) => extension.server.serve(`http://cdn.test/${name}`, code);
const fromNpm = (path) => `@require ${onCdn(path, readFileSync(`node_modules/${path}`))}`;
const callWithFile = (skill, bytes) =>
  skills.page.evaluate(
    ([skill, bytes]) => send('call', [skill, 'main', { file: new Blob([new Uint8Array(bytes)]) }]),
    [skill, [...bytes]],
  );

test('papaparse reads a CSV file', async () => {
  const body =
    'return Papa.parse(await args.file.text(), { header: true, dynamicTyping: true, skipEmptyLines: true }).data';
  await skills.installScript('csv', body, '@param file object [required]', fromNpm('papaparse/papaparse.min.js'));
  const { value } = await callWithFile('csv', Buffer.from('\uFEFFitem;price\r\n"Tea; green";4.5\r\n茶;3\r\n'));
  expect(value).toEqual([
    { item: 'Tea; green', price: 4.5 },
    { item: '茶', price: 3 },
  ]);
});

test('SheetJS reads a workbook', async () => {
  const rows = [
    { city: 'Malmö', visits: 12 },
    { city: '東京', visits: 7 },
  ];
  const workbook = XLSX.utils.book_new();
  XLSX.utils.book_append_sheet(workbook, XLSX.utils.json_to_sheet(rows), 'Trips');
  const body = 'return XLSX.utils.sheet_to_json(XLSX.read(await args.file.arrayBuffer()).Sheets.Trips)';
  await skills.installScript('excel', body, '@param file object', fromNpm('@e965/xlsx/dist/xlsx.full.min.js'));
  expect((await callWithFile('excel', XLSX.write(workbook, { type: 'buffer', bookType: 'xlsx' }))).value).toEqual(rows);
});

test('mammoth reads a Word document', async () => {
  const body = 'return (await mammoth.extractRawText({ arrayBuffer: await args.file.arrayBuffer() })).value.trim()';
  await skills.installScript('word', body, '@param file object', fromNpm('mammoth/mammoth.browser.min.js'));
  expect((await callWithFile('word', await docxOf('Größe'))).value).toBe('Größe');
});

test('pdf.js reads a PDF, although the script does not list its worker', async () => {
  // npm has pdf.js only as modules, so the server offers the classic scripts that the build made of them.
  onCdn('pdfjs-dist/build/pdf.worker.min.js', readFileSync('dist/extension/libraries/pdfjs-worker.js'));
  const url = onCdn('pdfjs-dist/build/pdf.min.js', readFileSync('dist/extension/libraries/pdfjs.js'));
  const body = `pdfjsLib.GlobalWorkerOptions.workerSrc = '';
    const pdf = await pdfjsLib.getDocument({ data: await args.file.arrayBuffer() }).promise;
    return (await (await pdf.getPage(1)).getTextContent()).items[0].str`;
  await skills.installScript('pdf', body, '@param file object', `@require ${url}`);
  expect((await callWithFile('pdf', pdfOf('Hello'))).value).toBe('Hello');
});

test('JSZip reads an archive, again and again on a warm Worker', async () => {
  const body = 'return (await JSZip.loadAsync(args.file)).file("notes/a.txt").async("string")';
  await skills.installScript('zip', body, '@param file object', fromNpm('jszip/dist/jszip.min.js'));
  for (const text of ['first', 'second', 'third']) {
    const archive = await new JSZip()
      .file('notes/a.txt', text)
      .generateAsync({ type: 'uint8array', compression: 'DEFLATE' });
    expect((await callWithFile('zip', archive)).value).toBe(text);
  }
});

test('libraries run in order, and the body sees all that they declare', async () => {
  const first = onCdn('first.js', 'var a = 1; const b = 2; function c() { return 3 } this.d = 4 // no line end');
  const second = onCdn('second.js', '"use strict"; class E { static sum = a + b + c() + d }');
  expect(await skills.run('scoped', 'sloppy = E.sum; return sloppy', `@require ${first}`, `@require ${second}`)).toBe(
    10,
  );
});

test('a library is downloaded at install and never again', async () => {
  const url = onCdn('once.js', 'var version = 1');
  await skills.installScript('cached', 'return version', `@require ${url}`);
  onCdn('once.js', 'var version = 2');
  expect(await skills.call('cached', 'main')).toBe(1);
  expect(extension.server.requestsTo('cdn.test').filter((request) => request.url === url)).toHaveLength(1);
});

test('a throw in a library has its address and line, each time', async () => {
  const url = onCdn('throws.js', 'const once = 1;\nthrow new Error("broken")');
  await skills.installScript('broken', 'return 1', `@require ${url}`);
  for (let attempt = 0; attempt < 2; attempt++) {
    expect(await failure(skills.call('broken', 'main'))).toMatchObject({
      message: 'broken',
      stack: expect.stringContaining(`${url}:2`),
    });
  }
});

test('a library that never ends counts against the deadline', async () => {
  const error = await failure(
    skills.run('endless', 'return 1', `@require ${onCdn('endless.js', 'for (;;) {}')}`, '@timeout 0.2'),
  );
  expect(error.code).toBe('timeout');
});

test('pdf.js gets its worker file first', async () => {
  onCdn('pdfjs-dist/build/pdf.worker.min.js', 'var order = ["worker"]');
  const url = onCdn('pdfjs-dist/build/pdf.min.js', 'order.push("main")');
  expect(await skills.run('pdf', 'return order', `@require ${url}`)).toEqual(['worker', 'main']);
});

test('a matching #sha256 passes', async () => {
  const hash = createHash('sha256').update('var n = 7').digest('hex');
  expect(await skills.run('hashed', 'return n', `@require ${onCdn('hashed.js', 'var n = 7')}#sha256=${hash}`)).toBe(7);
});

test.each([
  ['a wrong hash', () => `${onCdn('tampered.js', 'var n = 8')}#sha256=${'0'.repeat(64)}`, 'fails its #sha256'],
  ['a 404', () => extension.server.serve('http://cdn.test/gone.js', '', {}, 404), '404'],
  ['an HTML page', () => onCdn('login.js', '<!doctype html><h1>Sign in</h1>'), 'is a web page'],
  ['a module', () => onCdn('module.js', 'export default 1'), 'not a classic JavaScript file'],
  [
    'a dropped connection',
    () => extension.server.route('http://cdn.test/drop.js', (request) => request.destroy()),
    'could not be downloaded',
  ],
  [
    'a redirect loop',
    () => extension.server.serve('http://cdn.test/loop.js', '', { location: '/loop.js' }, 302),
    'redirects too often',
  ],
])('%s refuses the install, with file and line', async (_, makeUrl, cause) => {
  const error = await failure(skills.installScript('refused', 'return 1', `@require ${makeUrl()}`));
  expect(error.code).toBe('download_failed');
  expect(error.message).toMatch(/^scripts\/main\.js:3: @require http:\/\/cdn\.test/);
  expect(error.message).toContain(cause);
  expect(await skills.get('refused')).toBeNull();
});

test('the page’s own host needs no approval, and gets no cookies', async () => {
  await extension.context.addCookies([{ name: 'session', value: 'secret', url: 'http://app.test/' }]);
  const url = extension.server.serve('http://app.test/own.js', 'var own = true');
  expect(await skills.run('own', 'return own', `@require ${url}`)).toBe(true);
  expect(extension.server.requestsTo('app.test').find((request) => request.url === url).headers.cookie).toBeUndefined();
});

test('another host is asked about before anything is sent, also behind a redirect', async () => {
  const far = extension.server.serve('http://far.test/lib.js', 'var far = true');
  const hop = extension.server.serve('http://cdn.test/hop.js', '', { location: far }, 302);
  for (const url of [far, hop]) {
    const refusal = failure(skills.installScript('far', 'return far', `@require ${url}`));
    expect(await extension.answer('Deny')).toContain('far.test');
    expect((await refusal).code).toBe('denied');
    await skills.reload();
  }
  expect(extension.server.requestsTo('far.test')).toEqual([]);

  const allowed = skills.run('far', 'return far', `@require ${hop}`);
  await extension.answer('Always allow');
  expect(await allowed).toBe(true);
  expect(await skills.run('far-again', 'return far', `@require ${far}`)).toBe(true);
});
