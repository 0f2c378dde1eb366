import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import JSZip from 'jszip';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { skillMd } from '../fixtures/sources.ts';
import { useExtension, useFolder } from './support/extension.ts';
import { codeOf, connectClient, createKey, envelopeOf } from './support/mcp.ts';
import { oneScript } from './support/skills.ts';

const outer = useFolder();
const folder = join(outer, 'shared');
const extension = useExtension({ allowed: false });
let agent;
beforeAll(async () => {
  mkdirSync(folder);
  agent = await connectClient(await createKey(extension, 'Helper'), undefined, ['--files', folder]);
});
afterAll(() => agent.close());

const files = async (action, path, more) =>
  envelopeOf(await agent.client.callTool({ name: 'files', arguments: { action, path, ...more } }));
const execute = (slug, script_path, input_args) => extension.allowed(agent.execute({ slug, script_path, input_args }));

test('files go both ways byte for byte, once the workspace is approved, and replace nothing unasked', async () => {
  const bytes = Buffer.from(Array.from({ length: 70_000 }, (_, index) => index % 256));
  writeFileSync(join(folder, 'Zoë 1.bin'), bytes);
  const [copied, text] = await Promise.all([files('to_workspace', 'Zoë 1.bin'), extension.answer('Always allow')]);
  expect([copied.path, text]).toEqual(['uploads/Zoë 1.bin', expect.stringContaining('Use your workspace?')]);
  expect(readFileSync((await files('from_workspace', copied.path, { to: 'out\\copy.bin' })).path)).toEqual(bytes);
  expect(await files('list', 'out')).toMatchObject({ folder: [{ name: 'copy.bin' }], workspace: [] });

  expect(await codeOf(files('to_workspace', 'Zoë 1.bin'))).toBe('validation 400');
  expect(await codeOf(files('from_workspace', copied.path))).toBe('validation 400');
  expect((await files('from_workspace', copied.path, { overwrite: true })).size).toBe(bytes.length);
  expect(await codeOf(files('to_workspace', 'none.txt'))).toBe('not_found 404');
});

test('nothing outside the folder is in reach, by a path or a link, and without the flag there is no tool', async () => {
  writeFileSync(join(outer, 'secret.txt'), 'Secret');
  symlinkSync(outer, join(folder, 'up'));
  symlinkSync(join(outer, 'new.txt'), join(folder, 'dangling'));
  await extension.api('opfs.write', { path: 'a.txt', content: 'A' });
  for (const path of [
    '../secret.txt',
    '..\\secret.txt',
    join(outer, 'secret.txt'),
    'up/secret.txt',
    '../shared-not/a',
  ]) {
    expect(await codeOf(files('to_workspace', path))).toBe('denied 403');
    expect(await codeOf(files('from_workspace', 'a.txt', { to: path, overwrite: true }))).toBe('denied 403');
  }
  expect(await codeOf(files('list', 'up'))).toBe('denied 403');
  await files('from_workspace', 'a.txt', { to: 'dangling', overwrite: true });
  expect([readdirSync(outer), readFileSync(join(outer, 'secret.txt'), 'utf8')]).toEqual([
    ['secret.txt', 'shared'],
    'Secret',
  ]);

  const plain = await connectClient();
  expect((await plain.client.listTools()).tools.map(({ name }) => name)).not.toContain('files');
  await plain.close();
});

test('a skill’s whole folder is fetched', async () => {
  await extension.installSkill({ 'SKILL.md': skillMd('slides'), 'scripts/make.py': 'print(1)\r\n' });
  expect((await files('fetch_skill', 'slides')).files).toHaveLength(2);
  expect(readFileSync(join(folder, 'slides/scripts/make.py'), 'utf8')).toBe('print(1)\r\n');
});

test('a large binary result is a link, which can be read or copied, and a small one stays in the reply', async () => {
  await extension.installSkill(
    oneScript(
      'blobs',
      "return [3, 500000].map((size) => new Blob([new Uint8Array(size).fill(7)], { type: 'application/zip' }))",
    ),
  );
  const reply = await agent.client.callTool({
    name: 'execute_cloud_skill',
    arguments: { slug: 'blobs', script_path: 'main' },
  });
  const [small, uri] = envelopeOf(reply).result;
  expect([small, reply.content[1]]).toEqual([
    'data:application/zip;base64,BwcH',
    expect.objectContaining({ type: 'resource_link', uri, size: 500_000 }),
  ]);
  expect(JSON.stringify(reply).length).toBeLessThan(2000);
  const { contents } = await agent.client.readResource({ uri });
  expect(Buffer.from(contents[0].blob, 'base64').equals(Buffer.alloc(500_000, 7))).toBe(true);
  expect(readFileSync((await files('from_workspace', uri, { to: 'large.zip' })).path)).toHaveLength(500_000);
});

const awkward = [
  ['=1+1', '007', -5, true],
  ['@a', 'a,"b"\nc', '_x0041_', ['x', '1+1']],
  ['+44 1', '-2+3', '中文', null],
];

test('write_csv quotes, keeps formulas as text, and replaces only when told', async () => {
  const write = (more) => execute('write-files', 'write_csv', { path: 'a.csv', rows: awkward, ...more });
  expect((await write()).result).toMatchObject({ path: 'a.csv', rowCount: 3 });
  expect(readFileSync((await files('from_workspace', 'a.csv')).path, 'utf8')).toBe(
    `\uFEFF"'=1+1",007,-5,true\r\n"'@a","a,""b""\nc",_x0041_,"[""x"",""1+1""]"\r\n+44 1,"'-2+3",中文,\r\n`,
  );
  expect((await write()).error.message).toContain('is there already');
  await write({ overwrite: true, rows: [{ a: 1 }, { b: 'x;y' }], delimiter: ';' });
  expect((await extension.api('opfs.read', { path: 'a.csv' })).content).toBe('a;b\r\n1;\r\n;"x;y"\r\n');
});

test('write_excel keeps text as text, in several sheets', async () => {
  await execute('write-files', 'write_excel', {
    path: 'a.xlsx',
    sheets: { First: awkward, People: [{ name: 'Ada' }] },
  });
  const { result } = await execute('read-files', 'read_excel', { path: 'a.xlsx' });
  expect(result).toMatchObject({
    sheets: ['First', 'People'],
    rows: awkward.with(1, awkward[1].with(3, '["x","1+1"]')),
  });
  const book = await JSZip.loadAsync(readFileSync((await files('from_workspace', 'a.xlsx')).path));
  expect(await book.file('xl/worksheets/sheet1.xml').async('text')).not.toContain('<f');
});
