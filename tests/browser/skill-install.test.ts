import { join } from 'node:path';
import JSZip from 'jszip';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { png, under, writeFolder, zipOf } from '../fixtures/folders.ts';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { useExtension } from './support/extension.ts';
import { button, clickInstall, download, link, mainText, oneScript } from './support/skills.ts';

const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
});
afterEach(() => extension.closePages(skills.page));

function serve(base, files) {
  for (const [path, content] of Object.entries(files)) {
    extension.server.serve(`${base}/${path}`, content, {
      'content-type': path.endsWith('.md') ? 'text/markdown' : 'text/plain',
    });
  }
  return `${base}/${Object.keys(files)[0]}`;
}

async function paste(url) {
  const page = await extension.openOptions('skills');
  await link(page, 'Add a skill').click();
  await page.getByLabel('URL of the skill').fill(url);
  await page.keyboard.press('Enter');
  return page;
}

async function pick(name, buffer) {
  const page = await extension.openOptions('skills/add');
  await page.getByLabel('Choose a file or ZIP').setInputFiles({ name, mimeType: 'application/octet-stream', buffer });
  return page;
}

test('a .cat.md address opens the install page, which shows all of the skill before it is installed', async () => {
  extension.server.serve('http://cdn.test/lib.js', 'var factor = 3;');
  const url = serve('http://skills.test/units', {
    'SKILL.cat.md': `${skillMd('units', 'scripts: [convert.js]', 'references: [单位.md]')}\n## Usage\n<b onclick="x()">raw</b> ![chart](http://images.test/a.png) [bad](javascript:x())`,
    'scripts/convert.js': skillScript(
      'convert',
      'return args.amount * factor',
      '@param amount number [required] How much',
      '@require http://cdn.test/lib.js',
      '@timeout 60000',
    ).code,
    'references/单位.md': 'metres',
  });
  const page = await extension.open(url);
  await page.getByRole('heading', { name: 'Usage' }).waitFor();
  const text = await mainText(page);
  for (const expected of [
    'amount (number, required) How much',
    'downloaded from cdn.test',
    '@timeout is in seconds',
    '<b onclick="x()">raw</b> [chart] bad',
  ]) {
    expect(text).toContain(expected);
  }
  expect(await page.locator('main :is(img, b, a)').count()).toBe(0);
  expect(await skills.get('units')).toBeNull();

  await clickInstall(page);
  expect(await skills.get('units')).toMatchObject({ installUrl: url, referenceNames: ['单位.md'] });
  expect(await skills.call('units', 'convert', { amount: 2 })).toBe(6);
  expect(extension.server.requestsTo('images.test')).toEqual([]);
});

test.each([
  ['a missing file', (url) => extension.server.serve(url, '', {}, 404), '404'],
  ['an error page with status 200', (url) => extension.server.serve(url, '<!DOCTYPE html><p>Sign in'), 'is a web page'],
])('%s among the listed ones installs nothing', async (_, spoil, message) => {
  spoil('http://skills.test/broken/references/a.md');
  const page = await extension.open(
    serve('http://skills.test/broken', { 'SKILL.cat.md': skillMd('broken', 'references: [a.md]') }),
  );
  expect(await page.getByRole('alert').innerText()).toContain(message);
  expect(await button(page, 'Install').count()).toBe(0);
});

test('the install page, which any site can open, fetches no other kind of address', async () => {
  const page = await extension.open(`${extension.url('install')}?url=http://private.test/admin.zip`);
  await page.getByRole('alert').waitFor();
  expect(extension.server.requestsTo('private.test')).toEqual([]);
});

test('a pasted SKILL.md installs, and says that its unlisted files are missing', async () => {
  const page = await paste(
    serve('http://skills.test/plain', { 'SKILL.md': `${skillMd('plain')}Run scripts/fill.py.` }),
  );
  await page.getByText('files that it does not list').waitFor();
  await clickInstall(page);
  expect((await skills.get('plain')).prompt).toContain('fill.py');
});

test.each(['tree/feature/x/skills/hub', 'blob/feature/x/skills/hub/SKILL.cat.md'])(
  'the GitHub link %s installs its folder',
  async (path) => {
    const files = {
      ...under('r-x/skills/hub', oneScript('hub', `return "${path}"`)),
      ...under('r-x/skills/hub2', oneScript('other', '')),
    };
    extension.server.serve('https://github.com/o/r/archive/feature.zip', '', {}, 404);
    extension.server.serve('https://github.com/o/r/archive/feature/x.zip', await zipOf(files));
    await clickInstall(await paste(`github.com/o/r/${path}`));
    expect(await skills.call('hub', 'main')).toBe(path);
    expect(await skills.get('other')).toBeNull();
  },
);

test('a picked Agent Skills ZIP installs whole, and its export has the same bytes', async () => {
  const files = {
    'SKILL.md': skillMd('pdf'),
    'assets/logo.png': png,
    'scripts/fill.py': 'print("größe")\r\n',
    'a/b/c.txt': '',
  };
  const page = await pick(
    'pdf.zip',
    await zipOf({ ...under('pdf-main', files), '__MACOSX/._pdf': '', 'pdf-main/.DS_Store': '' }),
  );
  await clickInstall(page);
  await link(page, 'Open the skill').click();
  await link(page, 'Files').click();
  await page.getByText('scripts/fill.py').click();
  await page.getByText('print("größe")').waitFor();
  await page.getByText('assets/logo.png').click();
  await expect.poll(() => page.getByRole('img', { name: 'logo.png' }).evaluate((image) => image.naturalWidth)).toBe(1);

  const { name, bytes } = await download(page, button(page, 'Export ZIP'));
  const exported = await JSZip.loadAsync(bytes);
  expect([name, Object.keys(exported.files).length]).toEqual(['pdf.zip', 4]);
  for (const [path, content] of Object.entries(files)) {
    expect(await exported.file(`pdf/${path}`).async('nodebuffer')).toEqual(Buffer.from(content));
  }
});

test('of several skills the user chooses, and one that is broken hides no other', async () => {
  const files = {
    ...under('one', oneScript('one', '')),
    ...under('two', oneScript('two', '')),
    ...under('bad', oneScript('bad', '(')),
  };
  const page = await paste(extension.server.serve('http://skills.test/all.zip', await zipOf(files)));
  await page.getByText('bad: scripts/main.js:4: Syntax error').waitFor();
  await page.getByRole('checkbox', { name: 'one' }).uncheck();
  await clickInstall(page);
  expect([await skills.get('one'), (await skills.get('two')).name]).toEqual([null, 'two']);
});

test('a folder can be picked or dropped', async () => {
  const folder = writeFolder({
    ...under('picked', oneScript('picked', 'return 1')),
    ...under('dropped', oneScript('dropped', 'return 2')),
  });
  const page = await extension.openOptions('skills/add');
  await page.getByLabel('Choose a folder').setInputFiles(join(folder, 'picked'));
  await clickInstall(page);

  await link(page, 'Skills').click();
  await page.getByRole('searchbox').waitFor();
  const session = await extension.context.newCDPSession(page);
  const data = { items: [], files: [join(folder, 'dropped')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  await clickInstall(page);
  expect([await skills.call('picked', 'main'), await skills.call('dropped', 'main')]).toEqual([1, 2]);
});

test.each([
  ['cannot name a file', { 'SKILL.md': skillMd('evil'), '../evil.js': '' }],
  ['50 MiB', { 'SKILL.md': skillMd('evil'), 'zeros.bin': Buffer.alloc(51 * 2 ** 20) }],
])('an archive is refused with "%s"', async (message, files) => {
  const page = await pick('evil.zip', await zipOf(files, { compressionOptions: { level: 1 } }));
  expect(await page.getByRole('alert').innerText()).toContain(message);
  expect(await skills.get('evil')).toBeNull();
});

test('updates go by version, or without a version by content, and show the diff and what is newly asked for', async () => {
  const publish = (name, lines, body, ...tags) =>
    serve(`http://updates.test/${name}`, {
      'SKILL.cat.md': skillMd(name, 'scripts: [main.js]', ...lines),
      'scripts/main.js': skillScript('main', body, ...tags).code,
    });
  const first = { newer: ['version: 1.9.0'], older: ['version: 2.0.0'], changed: [], same: [] };
  for (const [name, lines] of Object.entries(first))
    await clickInstall(await extension.open(publish(name, lines, 'return "old"')));
  publish('newer', ['version: 1.10.0'], 'return "new"', '@grant GM_setClipboard');
  publish('older', ['version: 1.0.0'], 'return "new"');
  publish('changed', [], 'return "new"');

  const page = await extension.openOptions('skills');
  await button(page, 'Check for updates').click();
  await page.getByText('newer has an update (1.10.0)').waitFor();
  await page.getByLabel('Show').selectOption('With an update');
  await expect.poll(() => page.locator('.row h2 a').allInnerTexts()).toEqual(['changed', 'newer']);

  await link(page, 'Review the update to 1.10.0').click();
  expect(await page.locator('.notice.warning').innerText()).toMatch(/asks for more\s+Write to the clipboard/);
  await page.locator('.cm-deletedChunk', { hasText: 'return "old"' }).waitFor();
  await clickInstall(page);
  expect((await skills.get('newer')).version).toBe('1.10.0');
  expect((await extension.api('skills.list')).filter((skill) => skill.update?.found)).toMatchObject([
    { name: 'changed' },
  ]);
});

test('a skill from another source says so, and gets no secrets', async () => {
  const md = skillMd('keyed', 'config:', '  key: {title: Key, secret: true}');
  await skills.install(md, [skillScript('main', 'return 1')]);
  await extension.configure('keyed', (form) => form.getByLabel('Key').fill('hush'));

  const page = await pick(
    'keyed.zip',
    await zipOf({ ...oneScript('keyed', 'return CAT_CONFIG.key ?? "none"'), 'SKILL.cat.md': md }),
  );
  await page.getByText('came from another source (Userscript: app)').waitFor();
  await clickInstall(page);
  expect(await skills.call('keyed', 'main')).toBe('none');
});
