import JSZip from 'jszip';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { png } from '../fixtures/folders.ts';
import { skillMd, skillScript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';
import { acceptQuestions, button, download, link, oneScript, typeCode } from './support/skills.ts';

const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
});
afterEach(() => extension.closePages(skills.page));

const result = (page) => page.getByRole('region', { name: 'Result' }).innerText();
const status = (page, text) => page.getByRole('status').filter({ hasText: text }).waitFor();
const open = async (files, tab) => extension.openOptions(`skills/${await extension.installSkill(files)}/${tab}`);

test('a new skill is a draft that only the workbench runs, until it is published', async () => {
  const page = await extension.openOptions('skills');
  await link(page, 'Write your own').click();
  await page.getByLabel('Name').fill('hello: you');
  await page.getByLabel('with config').check();
  await button(page, 'Create').click();
  await page.getByLabel('name (required)').fill('Ada');
  await button(page, 'Run').click();
  expect(JSON.parse(await result(page))).toEqual({ greeting: 'Hello, Ada!' });
  expect(await skills.list()).toEqual([]);
  expect((await failure(skills.call('hello: you', 'greet'))).code).toBe('not_found');

  await button(page, 'Publish').click();
  await status(page, 'This is the published revision.');
  expect(await skills.call('hello: you', 'greet', { name: 'Bo' })).toEqual({ greeting: 'Hello, Bo!' });
});

test('saving makes a draft, either revision can be run, and callers keep the published one', async () => {
  const page = await open(oneScript('drafted', 'return "published"'), 'edit');
  await button(page, 'scripts/main.js').click();
  await typeCode(page, skillScript('main', 'return "draft"').code);
  await button(page, 'Save and run').click();
  expect(await result(page)).toBe('draft');
  await status(page, 'Saved as a draft');
  expect(await skills.call('drafted', 'main')).toBe('published');

  await page.getByLabel('Revision').selectOption('Published');
  await button(page, 'Run').click();
  await expect.poll(() => result(page)).toBe('published');
  await button(page, 'Publish').click();
  await expect.poll(() => skills.call('drafted', 'main')).toBe('draft');
});

test('problems are marked as one types, each file keeps its edits and undo, and a refused save loses nothing', async () => {
  const page = await open(oneScript('marked', 'return 1'), 'edit');
  await typeCode(page, '---\nname: marked\ndescription: x\nconfig: 3\n---');
  await page.locator('.cm-lintRange-error', { hasText: 'config: 3' }).waitFor();
  await button(page, 'scripts/main.js').click();
  await typeCode(page, skillScript('main', '', '@param {string} city').code);
  await page.locator('.cm-lintRange-error', { hasText: '@param' }).waitFor();

  await page.keyboard.press('ControlOrMeta+s');
  await link(page, 'SKILL.cat.md:4').click();
  await page.locator('.cm-activeLine', { hasText: 'config: 3' }).waitFor();
  await page.keyboard.press('ControlOrMeta+z');
  await page.getByText('Follow the steps.').waitFor();

  page.once('dialog', (dialog) => dialog.dismiss());
  await link(page, 'Runs').click();
  await button(page, 'scripts/main.js').click();
  await page.getByText('{string} city').waitFor();
});

test('files can be added, uploaded, renamed and deleted', async () => {
  const page = await open({ ...oneScript('filed', 'return 1'), 'old.txt': 'x', 'notes.md': 'y' }, 'edit');
  const name = async (action, path) => {
    await button(page, action).click();
    await page.getByLabel('Path').fill(path);
    await page.keyboard.press('Enter');
  };
  await name('New file', '../out.js');
  await page.getByText('cannot name a file').waitFor();
  await page.keyboard.press('Escape');
  await name('New file', 'scripts/second.js');
  await page.getByLabel('Upload').setInputFiles({ name: 'dot.png', mimeType: 'image/png', buffer: png });
  await page.getByRole('img', { name: 'dot.png' }).waitFor();
  await button(page, 'notes.md').click();
  await name('Rename', 'references/notes.md');
  await button(page, 'old.txt').click();
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Delete').click();
  await button(page, 'Publish').click();

  await expect
    .poll(() => skills.get('filed'))
    .toMatchObject({ toolNames: ['main', 'second'], referenceNames: ['notes.md'] });
  await link(page, 'Files').click();
  await expect
    .poll(async () => (await page.locator('summary code').allInnerTexts()).sort())
    .toEqual(['SKILL.cat.md', 'assets/dot.png', 'references/notes.md', 'scripts/main.js', 'scripts/second.js']);
});

test('the Run panel builds its form from @param, and leaves out what is empty', async () => {
  const tags = ['n number', 'unit string[m,ft]', 'exact boolean', 'list array', 'note string'].map(
    (tag) => `@param ${tag}`,
  );
  const page = await open(oneScript('formed', 'return args', ...tags), 'run');
  const field = (name) => page.getByLabel(name, { exact: true });
  await field('n').fill('1.5');
  await field('unit').selectOption('ft');
  await field('exact').selectOption('false');
  await field('list').fill('[1, "a"]');
  await page.keyboard.press('ControlOrMeta+Enter');
  expect(JSON.parse(await result(page))).toEqual({ n: 1.5, unit: 'ft', exact: false, list: [1, 'a'] });
});

test('console output shows while the script runs, and Stop ends it', async () => {
  const page = await open(oneScript('stuck', 'console.warn("<b>begun</b>"); for (;;) {}'), 'run');
  await button(page, 'Run').click();
  await page.getByRole('log').getByText('<b>begun</b>').waitFor();
  await button(page, 'Stop').click();
  await status(page, 'Stopped');
  await extension.untilCalm();
});

test('an error links to its line', async () => {
  const page = await open(oneScript('thrower', 'const a = 1;\nthrow new RangeError("too far");'), 'run');
  await button(page, 'Run').click();
  expect(await page.getByRole('alert').innerText()).toContain('RangeError: too far');
  await link(page, 'main.js:5').click();
  await page.locator('.cm-activeLine', { hasText: 'throw new' }).waitFor();
});

test('images in a result are shown and files can be saved, in each published shape', async () => {
  const base64 = png.toString('base64');
  const attachments = [
    { type: 'image', name: 'a.png', mimeType: 'image/png', data: `data:image/png;base64,${base64}` },
    { type: 'image', dataUrl: `data:image/png;base64,${base64}` },
    { type: 'image', name: 'bare', mediaType: 'image/png', data: base64 },
    { type: 'file', name: 'rows.csv', mimeType: 'text/csv', data: 'größe' },
  ];
  const body = `return { content: "Done", attachments: ${JSON.stringify(attachments)}, more: new File(["hi"], "../x.txt") }`;
  const page = await open(oneScript('pictures', body), 'run');
  await button(page, 'Run').click();
  await expect
    .poll(() => page.locator('main img').evaluateAll((all) => all.map((image) => image.naturalWidth)))
    .toEqual([1, 1, 1]);
  expect(await download(page, button(page, 'Save file rows.csv'))).toEqual({
    name: 'rows.csv',
    bytes: Buffer.from('größe'),
  });
  expect(await download(page, button(page, 'Save file x.txt'))).toEqual({ name: 'x.txt', bytes: Buffer.from('hi') });
});

test('revisions show their diff, and can be rolled back to, published and archived', async () => {
  await skills.installScript('history', 'return "first"');
  await skills.installScript('history', 'return "second"');
  const page = await extension.openOptions('skills');
  await link(page, 'history').click();
  await link(page, 'Revisions').click();
  await page.locator('.cm-deletedChunk', { hasText: '"first"' }).waitFor();
  expect(await button(page, 'Archive').isDisabled()).toBe(true);

  await page.getByRole('radio').last().check();
  await page.locator('.cm-deletedChunk', { hasText: '"second"' }).waitFor();
  await button(page, 'Roll back to this').click();
  await expect.poll(() => skills.call('history', 'main')).toBe('first');
  // As a userscript does at its next page load.
  await skills.installScript('history', 'return "second"');
  expect(await skills.call('history', 'main')).toBe('first');

  await page.getByRole('radio').first().check();
  await button(page, 'Archive').click();
  await page.getByRole('radio', { name: 'Archived' }).waitFor();
  await button(page, 'Publish').click();
  await expect.poll(() => skills.call('history', 'main')).toBe('second');
  expect(await skills.run('history', 'return "third"')).toBe('third');
});

test('the config form has the four types, and approvals outlast the user’s edit until they are revoked', async () => {
  const md = skillMd(
    'keyed',
    'config:',
    '  key: {title: Key, secret: true, required: true}',
    '  days: {title: Days, type: number, default: 3}',
    '  unit: {title: Unit, type: select, values: [C, F]}',
    '  loud: {title: Loud, type: switch}',
  );
  const page = await open(
    {
      ...oneScript('keyed', 'globalThis.n = (globalThis.n ?? 0) + 1; return { ...CAT_CONFIG, n }'),
      'SKILL.cat.md': md,
    },
    'config',
  );
  expect(await page.getByLabel('Key (required)').getAttribute('type')).toBe('password');
  expect(await page.getByLabel('Days').getAttribute('placeholder')).toBe('Default: 3');
  await page.getByLabel('Key (required)').fill('hush');
  await page.getByLabel('Unit').selectOption('F');
  await page.getByRole('switch', { name: 'Loud' }).check();
  await button(page, 'Save').click();
  await status(page, 'Saved.');

  const first = skills.call('keyed', 'main');
  await extension.answer('Always allow');
  expect(await first).toEqual({ key: 'hush', days: 3, unit: 'F', loud: true, n: 1 });
  await link(page, 'Edit').click();
  await typeCode(page, `${md}More.`);
  await button(page, 'Publish').click();
  await status(page, 'This is the published revision.');
  expect(await skills.call('keyed', 'main')).toMatchObject({ key: 'hush', n: 1 });

  await link(page, 'Access').click();
  acceptQuestions(page);
  await page.getByRole('button', { name: 'Revoke: Userscript: app' }).click();
  await page.getByText('Nothing has been allowed').waitFor();
  const afterwards = skills.call('keyed', 'main');
  await extension.answer('Allow once');
  expect((await afterwards).n).toBe(1);
});

test('a draft cannot take the name of another skill, and a rename counts once it is published', async () => {
  await extension.installSkill(oneScript('taken', ''));
  const page = await open(oneScript('before', 'return 1'), 'edit');
  await typeCode(page, skillMd('taken'));
  await button(page, 'Save draft').click();
  await page.getByText('Another skill is called "taken"').waitFor();
  await typeCode(page, skillMd('after'));
  await button(page, 'Publish').click();
  await page.getByRole('heading', { name: 'after' }).waitFor();
  expect([await skills.get('before'), await skills.call('after', 'main')]).toEqual([null, 1]);
});

test('a draft from before an update says so, can be exported, and can be put away', async () => {
  const page = await open(oneScript('passed', 'return 1'), 'edit');
  await typeCode(page, skillMd('passed', 'version: 9'));
  await button(page, 'Save draft').click();
  const { bytes } = await download(page, button(page, 'Export draft'));
  expect(await (await JSZip.loadAsync(bytes)).file('passed/SKILL.cat.md').async('string')).toContain('version: 9');

  await extension.installSkill(oneScript('passed', 'return 2'));
  await page.getByText('publishing them would undo those').waitFor();
  await button(page, 'Archive the draft').click();
  await status(page, 'This is the published revision.');
});

test('Ctrl+Enter in the editor saves and runs the open script, also a new one', async () => {
  const page = await open(oneScript('follows', 'return "main"'), 'edit');
  await button(page, 'New file').click();
  await page.keyboard.press('Enter');
  await typeCode(page, skillScript('fresh', 'return 0 / 0').code);
  await page.keyboard.press('ControlOrMeta+Enter');
  expect(await result(page)).toBe('"NaN"');
  await status(page, 'Saved as a draft');
});

test('unsaved work outlasts a Back that the browser does not let the page refuse', async () => {
  await extension.installSkill(oneScript('kept', ''));
  const page = await extension.openOptions('skills');
  await link(page, 'kept').click();
  await link(page, 'Edit').click();
  await typeCode(page, 'not lost');
  page.on('dialog', (dialog) => dialog.dismiss());
  const session = await extension.context.newCDPSession(page);
  const { entries } = await session.send('Page.getNavigationHistory');
  const go = (entry) => session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
  await expect.poll(() => go(entries.at(-3)).then(() => page.url())).toMatch(/#\/skills$/);
  await page.getByRole('searchbox').waitFor();
  await go(entries.at(-1));
  await page.getByText('not lost').waitFor();
});
