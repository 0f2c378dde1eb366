import { beforeAll, expect, test } from 'vitest';
import { png } from '../fixtures/folders.ts';
import { useExtension } from './support/extension.ts';
import { button, download, link, oneScript } from './support/skills.ts';

const extension = useExtension();
let skills;
const run = (action) => skills.run('files', `return (${action})(CAT.agent.opfs)`, '@grant CAT.agent.opfs');
beforeAll(async () => {
  skills = await extension.driver('app');
  await extension.approved(run(() => {}));
});

test('text, Blobs and data: addresses are written, read, listed and deleted', async () => {
  const results = await run(async (opfs) => {
    const written = await opfs.write('/notes//größe.txt', '茶');
    await opfs.write('notes/deep/a.png', new Blob([new Uint8Array([0, 255])]));
    await opfs.write('notes/b.bin', 'data:application/octet-stream;base64,AP8=');
    const { data, ...facts } = await opfs.read('notes/deep/a.png', 'blob');
    const read = [await opfs.read('notes/größe.txt'), facts, await opfs.list('notes')];
    return [written, ...read, await opfs.delete('notes'), await opfs.list(), [...(await data.bytes())]];
  });
  expect(results).toEqual([
    { path: 'notes/größe.txt', size: 3 },
    { path: 'notes/größe.txt', content: '茶', size: 3 },
    { path: 'notes/deep/a.png', size: 2, mimeType: 'image/png' },
    [
      { name: 'b.bin', type: 'file', size: 2 },
      { name: 'deep', type: 'directory' },
      { name: 'größe.txt', type: 'file', size: 3 },
    ],
    { success: true },
    [],
    [0, 255],
  ]);
});

test('what is missing rejects, and no path leaves the workspace or names all of it', async () => {
  const codes = await run((opfs) => {
    const attempts = [
      opfs.read('no'),
      opfs.list('no'),
      opfs.delete('no'),
      opfs.readAttachment('no'),
      opfs.write('../a', ''),
      opfs.readAttachment('..\\a'),
      opfs.delete('/'),
    ];
    return Promise.all(attempts.map((attempt) => attempt.catch(({ code }) => code)));
  });
  expect(codes).toEqual([...Array(4).fill('not_found'), ...Array(3).fill('validation')]);
});

test('the user uploads, browses, downloads and deletes, and scripts read the uploads as attachments', async () => {
  const page = await extension.openOptions('workspace');
  await page.getByLabel('Upload').setInputFiles({ name: 'dot.png', mimeType: 'image/png', buffer: png });
  await page.getByText('dot.png').waitFor();
  const attachment = await run(async (opfs) => {
    const { data, ...facts } = await opfs.readAttachment('dot.png');
    await opfs.write('out/copy.png', data);
    return facts;
  });
  expect(attachment).toEqual({ id: 'dot.png', size: png.length, mimeType: 'image/png' });

  await page.getByRole('heading').getByRole('link', { name: 'Workspace' }).click();
  await link(page, 'out/').click();
  expect(await download(page, button(page, 'Download copy.png'))).toEqual({ name: 'copy.png', bytes: png });
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Delete copy.png').click();
  await page.getByText('No files here').waitFor();
});

test('the Run panel uploads an attachment, and shows those that name an upload or hold a screenshot', async () => {
  const body = `return { content: '', attachments: [{ type: 'image', attachmentId: args.attachmentId }, { name: 'shot.png', data: { dataUrl: 'data:image/png;base64,${png.toString('base64')}' } }] }`;
  const page = await extension.openOptions(
    `skills/${await extension.installSkill(oneScript('shows', body, '@param attachmentId string'))}/run`,
  );
  await page.getByLabel('Upload a file').setInputFiles({ name: 'mine.png', mimeType: 'image/png', buffer: png });
  await expect.poll(() => page.getByLabel('attachmentId').inputValue()).toBe('mine.png');
  await button(page, 'Run').click();
  await expect
    .poll(() => page.locator('main img').evaluateAll((all) => all.map(({ alt, naturalWidth }) => [alt, naturalWidth])))
    .toEqual([
      ['mine.png', 1],
      ['shot.png', 1],
    ]);
});

test('an upload stays one file, also with a backslash or a tab in its name', async () => {
  const fileOf = (name) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(name) });
  const page = await extension.openOptions('workspace');
  await page.getByLabel('Upload', { exact: true }).setInputFiles(['a\\b.csv', '..\\up.csv', 'c\td.csv'].map(fileOf));
  await page.getByText('c_d.csv').waitFor();
  const entries = await extension.api('opfs.list', { path: 'uploads' });
  expect(entries.filter(({ type }) => type === 'directory')).toEqual([]);
  expect(await run(async (opfs) => (await opfs.readAttachment('a_b.csv')).data.text())).toBe('a\\b.csv');
  expect(entries).toContainEqual({ name: '.._up.csv', type: 'file', size: 9 });

  const id = await extension.installSkill(oneScript('takes', 'return 1', '@param attachmentId string'));
  const panel = await extension.openOptions(`skills/${id}/run`);
  await panel.getByLabel('Upload a file').setInputFiles(fileOf('e\\f.csv'));
  await expect.poll(() => panel.getByLabel('attachmentId').inputValue()).toBe('e_f.csv');

  const editor = await extension.openOptions(`skills/${id}/edit`);
  await editor.getByLabel('Upload', { exact: true }).setInputFiles(fileOf('g\\h.csv'));
  await button(editor, 'assets/g_h.csv').waitFor();
});
