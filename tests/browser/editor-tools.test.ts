import { afterEach, expect, test } from 'vitest';
import { png } from '../fixtures/folders.ts';
import { skillMd, skillScript, userscript } from '../fixtures/sources.ts';
import { plainTool, toolFiles } from '../fixtures/tools.ts';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';
import { button, link, oneScript, typeCode } from './support/skills.ts';

const extension = useExtension();
afterEach(() => extension.closePages());

const editorOnly = { scriptEditorOnly: true };
const code = (page) =>
  page
    .locator('.editor .cm-line')
    .allInnerTexts()
    .then((lines) => lines.map((line) => line.replace('\n', '')).join('\n'));
const edit = async (files) => extension.openOptions(`skills/${await extension.installSkill(files)}/edit`);

/** Gives what the tool said. */
async function useTool(page, name, fields = {}) {
  await button(page, 'Tools').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name }).click();
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
  await button(dialog, 'Run').click();
  const said = await dialog.locator('.notice').innerText();
  await button(dialog, 'Close').click();
  return said;
}

test('the built-in tools are added from the menu, and format a userscript in its unsaved buffer', async () => {
  const source = userscript('messy', 'if(a){return   "b"}', '@match http://a.test/*');
  const id = await extension.install(source);
  const page = await extension.openOptions(`scripts/${id}`);
  await button(page, 'Tools').click();
  await button(page, 'Add the built-in tools').click();
  await page.getByRole('button', { name: 'Format the script' }).waitFor();
  await page.keyboard.press('Escape');

  expect(await useTool(page, 'Format the script')).toBe('Files formatted: 1.');
  expect(await code(page)).toContain("// ==/UserScript==\nif (a) {\n  return 'b';\n}");
  await page.getByText('Unsaved changes').waitFor();
  expect((await extension.api('userscripts.get', { id })).code).toBe(source);
});

test('replacing text says how many files changed, and one undo takes all of it back', async () => {
  const page = await edit({ ...oneScript('swapped', 'return "tea tea"'), 'notes.md': 'tea', 'other.md': 'milk' });
  await typeCode(page, `${skillMd('swapped')}Typed tea.`);
  expect(await useTool(page, 'Replace text', { search: 'tea', replacement: '$&' })).toBe(
    'Files changed: 3. Occurrences replaced: 4.',
  );
  await button(page, 'scripts/main.js').click();
  await expect.poll(() => code(page)).toContain('return "$& $&"');

  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => code(page)).toContain('return "tea tea"');
  await button(page, 'SKILL.cat.md').click();
  await expect.poll(() => code(page)).toContain('Typed tea.');
  await page.locator('.editor .cm-content').press('ControlOrMeta+z');
  await page.getByText('This is the published revision.').waitFor();
});

test('an empty search is refused, and outside the editor the tool is, saying why', async () => {
  const { id, revisionId } = (await extension.api('skills.list')).find(({ name }) => name === 'editor-tools');
  const editor = { scriptName: 'a', files: [['a.js', 'abc']], lintErrors: {}, takesNewFiles: true };
  expect(
    await extension.api('tools.runInEditor', {
      id,
      revisionId,
      scriptName: 'replace_text',
      params: { search: '' },
      editor,
    }),
  ).toEqual({
    result: { success: false, message: expect.stringContaining('empty') },
    edits: [],
  });
  const skills = await extension.driver('app');
  expect((await failure(skills.call('editor-tools', 'format_script'))).message).toContain(
    "only from the editor's Tools menu",
  );
});

test('a tool gets the whole provider, on the files as they are typed', async () => {
  const body = `const before = [editor.scriptName, editor.getAllFiles().sort(), editor.getAllFolders().sort(), editor.exists('./scripts'), editor.exists('no'),
      editor.getLintErrors()['scripts/main.js'][0].line, await editor.getFileContent('no'), await editor.getFileContent('assets/a.png')];
    const writes = [await editor.updateFileContent('no', ''), await editor.writeToFile('../out', ''), await editor.writeToFile('new/a.txt', 'one\\nthree'),
      await editor.insertContent('new/a.txt', [{ startLine: 2, content: 'two' }]), await editor.replaceInFile('new/a.txt', [{ existingBlock: 'one', newBlock: '1' }])];
    return { success: true, message: JSON.stringify([before, writes]) };`;
  await extension.installSkill(plainTool('inspector', body, editorOnly));
  const page = await edit(oneScript('inspected', 'return 1'));
  await page.getByLabel('Upload').setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer: png });
  await page.getByRole('img', { name: 'a.png' }).waitFor();
  await button(page, 'scripts/main.js').click();
  await typeCode(page, skillScript('main', '\nreturn (').code);

  expect(JSON.parse(await useTool(page, 'The inspector'))).toEqual([
    [
      'inspected',
      ['SKILL.cat.md', 'assets/a.png', 'scripts/main.js'],
      ['assets', 'scripts'],
      true,
      false,
      5,
      null,
      null,
    ],
    [false, false, true, true, true],
  ]);
  await button(page, 'new/a.txt').click();
  await expect.poll(() => code(page)).toBe('1\ntwo\nthree');
});

test.each([
  ['throws', 'throw new Error("halfway")'],
  ['fails', 'return { success: false, message: "halfway" }'],
])('the edits of a tool that %s do not land', async (_, end) => {
  await extension.installSkill(
    plainTool('half', `await editor.writeToFile('SKILL.cat.md', 'gone'); ${end}`, editorOnly),
  );
  const page = await edit(oneScript('whole', ''));
  expect(await useTool(page, 'The half')).toBe('halfway');
  expect(await code(page)).toContain('name: whole');
});

test('a tool that asks can show its diff, and writes only once it is approved', async () => {
  const source = `AssistantTool.registerApprovalRequest(async (_, editor) => ({
      message: 'Early write: ' + (await editor.writeToFile('early.md', 'x')), primaryButtonLabel: 'Apply',
      previewButton: { label: 'Show', action: () => editor.openDiffEditor('notes.md', 'proposed') } }));
    AssistantTool.registerExecuteToolWithApproval(async (_, __, editor) => ({ success: await editor.updateFileContent('notes.md', 'proposed'), message: 'Applied' }));`;
  await extension.installSkill(toolFiles('careful', source, { ...editorOnly, requireApproval: true }));
  const page = await edit({ ...oneScript('noted', ''), 'notes.md': 'original' });
  const said = useTool(page, 'The careful');
  await button(await extension.prompt(), 'Show').click();
  await page.locator('dialog .cm-deletedChunk', { hasText: 'original' }).waitFor();
  expect(await extension.answer('Apply')).toContain('Early write: false');
  expect(await said).toBe('Applied');
  expect(await page.getByRole('list', { name: 'Files' }).innerText()).not.toContain('early.md');
});

test('the template of a tool runs as it is', async () => {
  const page = await extension.openOptions('skills');
  await link(page, 'New skill').click();
  await page.getByLabel('An Assistant Tool').check();
  await button(page, 'Create').click();
  await button(page, 'Test').click();
  await page.getByText('Hello, Ada!').waitFor();
  expect(await page.getByRole('log').innerText()).toBe('Greeting…');
});

test('no key takes back only a part of a tool’s edit, and redo brings all of it again', async () => {
  const page = await edit({ 'SKILL.cat.md': skillMd('whole'), 'a.md': 'tea one', 'b.md': 'tea two' });
  async function press(file, ...keys) {
    await button(page, file).click();
    for (const key of keys) await page.locator('.editor .cm-content').press(key);
    return code(page);
  }
  const undo = 'ControlOrMeta+z';
  await press('a.md');
  await useTool(page, 'Replace text', { search: 'tea', replacement: 'milk' });

  expect(await press('b.md', 'End', 'Q')).toBe('milk twoQ');
  expect(await press('a.md', undo)).toBe('milk one');
  expect([await press('b.md', undo, undo, undo), await press('a.md')]).toEqual(['tea two', 'tea one']);
  expect([await press('a.md', 'ControlOrMeta+y'), await press('b.md')]).toEqual(['milk one', 'milk two']);
});
