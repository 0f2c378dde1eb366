import { expect, test } from 'vitest';
import { readBackup } from '../../../../src/core/backup/read-backup.ts';
import {
  firstValues,
  greasemonkeyFiles,
  libraryUrl,
  scriptCatFiles,
  second,
  tampermonkeyFiles,
  tampermonkeyJson,
  violentmonkeyFiles,
  zip,
} from '../../../fixtures/backups.ts';

const read = async (bytes) => readBackup('backup', new Blob([await bytes]));
const renamed = (files, rename) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [rename(path), content]));
const resaved = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      `\uFEFF${typeof content === 'string' ? content : JSON.stringify(content, null, 2)}`.replaceAll('\n', '\r\n'),
    ]),
  );

const zips = { Tampermonkey: tampermonkeyFiles, ScriptCat: scriptCatFiles, Violentmonkey: violentmonkeyFiles };
const forms = {
  'as exported': (files) => files,
  'in a folder, packed on a Mac': (files) => ({
    ...renamed(files, (path) => `Backup/${path}`.normalize('NFD')),
    '__MACOSX/Backup/._Second.user.js': 'junk',
    'Backup/.DS_Store': '',
  }),
  'with backslashes': (files) => renamed(files, (path) => `Backup\\${path}`),
  'with a BOM and CRLF in each file': resaved,
};

test.each([
  ...Object.entries(zips).flatMap(([source, files]) =>
    Object.entries(forms).map(([form, change]) => [source, `ZIP ${form}`, zip(change(files))]),
  ),
  ['Tampermonkey', 'JSON', tampermonkeyJson],
  [
    'Tampermonkey',
    'JSON with numbers and booleans as text',
    tampermonkeyJson.replace(/"(position|enabled)":(\w+)/g, '"$1":"$2"'),
  ],
  ['Tampermonkey', 'JSON with a BOM and blank lines', `\uFEFF\r\n${tampermonkeyJson}\r\n`],
])('a %s %s gives the scripts in order, with all that belongs to them', async (source, _, bytes) => {
  const plan = await read(bytes);
  expect(plan.source).toBe(source);
  expect(plan.items).toMatchObject([
    {
      label: 'Tea/茶 time',
      note: undefined,
      data: {
        enabled: true,
        installUrl: 'http://scripts.test/tea.user.js',
        settings: {
          tags: ['drinks'],
          // ScriptCat does not export this switch.
          checksUpdates: source === 'ScriptCat',
          runAt: 'document-end',
          added: { matches: ['http://added.test/*'], excludes: ['*private*'] },
          ignored: expect.arrayContaining(['matches']),
        },
      },
    },
    { label: 'Second', data: { enabled: false, settings: { checksUpdates: true, ignored: [] } } },
  ]);
  expect(await Promise.all(plan.items.map((item) => item.readValues()))).toEqual([firstValues, []]);
});

test.each(Object.entries(forms))(
  'a Greasemonkey ZIP %s gives the scripts with all that belongs to them',
  async (_, change) => {
    const { source, items } = await read(zip(change(greasemonkeyFiles)));
    expect(source).toBe('Greasemonkey');
    expect(items).toMatchObject([
      {
        label: 'Tea/茶 time',
        note: undefined,
        data: {
          enabled: true,
          installUrl: 'http://scripts.test/tea.user.js',
          settings: { added: { matches: ['http://added.test/*'], includes: [], excludes: ['*private*'] }, ignored: [] },
        },
        history: [{ files: [{}, { path: `/require/${libraryUrl}`, mimeType: 'text/javascript' }] }],
      },
      { label: 'Second', data: { enabled: false, installUrl: '', settings: { checksUpdates: true } } },
    ]);
    expect(await Promise.all(items.map((item) => item.readValues()))).toEqual([firstValues, []]);
  },
);

test('a bare ZIP of scripts is a backup too', async () => {
  expect((await read(zip({ 'a.user.js': second }))).items).toMatchObject([
    { label: 'Second', data: { enabled: true } },
  ]);
});

test('a script without a header is reported, and one with damaged settings comes switched off', async () => {
  const { items } = await read(zip({ 'a.user.js': 'alert(1)', 'b.user.js': second, 'b.options.json': '{"settings":' }));
  expect(items).toMatchObject([
    { kind: 'unreadable', reason: expect.stringContaining('a.user.js:1: There is no header') },
    { kind: 'userscript', data: { enabled: false }, note: expect.stringContaining('b.options.json is damaged') },
  ]);
});

test('scripts that share a name are all kept', async () => {
  const { items } = await read(zip({ 'a.user.js': second, 'b.user.js': `${second}2`, 'c.user.js': `${second}3` }));
  expect(items.map(({ label }) => label)).toEqual(['Second', 'Second (2)', 'Second (3)']);
  expect(items[1].note).toContain('Its name was "Second"');
});

test('a script that was edited in Tampermonkey counts as edited', async () => {
  const { items } = await read(
    zip({ 'a.user.js': second, 'a.options.json': { options: { user_modified: 1700000000000 } } }),
  );
  expect(items[0].data.isEdited).toBe(true);
});

test('a Violentmonkey script without rules still runs everywhere, and an override that we lack is named', async () => {
  const index = { scripts: { a: { custom: { name: 'Mine' } } } };
  const { items } = await read(zip({ 'a.user.js': second.replace(/.*@match.*/, ''), violentmonkey: index }));
  expect(items).toMatchObject([
    { note: expect.stringContaining('name "Mine"'), data: { settings: { added: { includes: ['*'] } } } },
  ]);
});

async function patched(files, patch, options) {
  const bytes = await zip(files, options);
  patch(bytes, bytes.indexOf('PK\x01\x02', 0, 'latin1'));
  return bytes;
}

test.each([
  ['an empty file', '', 'is empty'],
  ['a web page', '<!doctype html>', 'not a ZIP file'],
  ['a cut-off ZIP', zip(tampermonkeyFiles).then((bytes) => bytes.subarray(0, 900)), 'damaged'],
  [
    'a flipped bit',
    patched({ 'a.user.js': second }, (bytes) => bytes.write('X', bytes.indexOf('Second')), { compression: 'STORE' }),
    'damaged',
  ],
  [
    'a ZIP that declares too much',
    patched({ 'a.user.js': second }, (bytes, entry) => bytes.writeUInt32LE(2 ** 30, entry + 24)),
    '512 MiB',
  ],
  [
    'a ZIP that declares too little',
    patched({ 'a.user.js': 'x'.repeat(1e6) }, (bytes, entry) => bytes.writeUInt32LE(9, entry + 24)),
    'damaged',
  ],
  ['a ZIP of other things', zip({ 'photo.jpg': '' }), 'no userscripts'],
  ['cut-off JSON', tampermonkeyJson.slice(0, 200), 'backup is damaged'],
  ['JSON in UTF-16', Buffer.from(`\uFEFF${tampermonkeyJson}`, 'utf16le'), 'not in the UTF-8 encoding'],
  ['other JSON', '{"name":"x"}', '"scripts"'],
  ['a damaged Violentmonkey index', zip({ ...violentmonkeyFiles, violentmonkey: '{' }), 'violentmonkey is damaged'],
  ['a later format of ours', zip({ 'skillmonkey/backup.json': { format: 99 } }), 'later version'],
])('%s is refused with its cause', async (_, bytes, cause) => {
  await expect(read(bytes)).rejects.toThrow(cause);
});
