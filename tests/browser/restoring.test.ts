import JSZip from 'jszip';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { skillMd, userscript } from '../fixtures/sources.ts';
import { chooseBackup, confirmImport, exportBackup, untilBlobsHaveRoom } from './support/backups.ts';
import { openDriver } from './support/driver.ts';
import { startExtension, useExtension } from './support/extension.ts';
import { allScopes, connectClient, createKey } from './support/mcp.ts';
import { acceptQuestions, button, findSkill, oneScript, withSecret } from './support/skills.ts';
import { expectSoundStore } from './support/store.ts';
import { subscribe } from './support/team.ts';

const extension = useExtension();
let backup;
let pinned;
let scriptId;

beforeAll(async () => {
  const skills = await extension.driver('app');
  await skills.installScript('pinned', 'return "first"');
  pinned = await findSkill(extension, 'pinned');
  await skills.installScript('pinned', 'return "second"');
  scriptId = await extension.install(userscript('Counter', ''));
  await extension.api('values.write', { id: scriptId, changes: [['count', '1']] });
  await subscribe(extension, 'team', 'http://team.test', { one: withSecret('one', '1') });
  await extension.api('skills.setConfig', {
    id: (await findSkill(extension, 'team/one')).id,
    changes: { token: 'hunter2' },
  });
  await extension.api('opfs.write', { path: 'reports/茶.txt', content: 'tea' });
  await extension.api('preferences.set', { updateIntervalDays: 7 });
  backup = await exportBackup(extension, true, true);
});

test('in a new profile, ids and pins hold, and the team’s skills, their config and the workspace are there offline', async () => {
  const fresh = await startExtension();
  // This one is here already, under an id of its own.
  const ownId = await fresh.installSkill(oneScript('pinned', 'return "here"'));
  expect(await confirmImport(await chooseBackup(fresh, backup))).toBe('Imported 7 of 7.');
  expect((await fresh.api('userscripts.list')).map(({ id }) => id)).toContain(scriptId);

  const client = await connectClient(await createKey(fresh, 'Desktop', allScopes));
  onTestFinished(() => client.close());
  const pin = { skill_id: pinned.id, revision_id: pinned.revisionId };
  expect((await client.recall({ ...pin, resource: 'scripts/main.js' })).content).toContain('"first"');
  expect(await client.execute({ ...pin, script_path: 'main' })).toMatchObject({ skill_id: ownId, result: 'first' });

  const skills = await openDriver(fresh.context, 'app');
  expect(await skills.call('pinned', 'main', {}, { revision: pinned.revisionId })).toBe('first');
  expect(await fresh.approved(skills.call('team/one', 'main'))).toBe('1 hunter2');
  expect((await fresh.api('opfs.read', { path: 'reports/茶.txt' })).content).toBe('tea');
  await expectSoundStore(fresh);
});

test('the workspace is exported only on request', async () => {
  const { files } = await JSZip.loadAsync(await exportBackup(extension, false));
  expect(Object.keys(files).filter((path) => path.includes('workspace'))).toEqual([]);
});

test('importing one script leaves the settings, and what it overwrites can be restored', async () => {
  await extension.api('preferences.set', { updateIntervalDays: 1 });
  await extension.api('values.write', { id: scriptId, changes: [['count', '2']] });
  await extension.api('userscripts.save', { id: scriptId, code: userscript('Renamed', '') });
  const page = await chooseBackup(extension, backup);
  await page.getByRole('checkbox', { name: /General settings.*changes “Check for updates”/ }).waitFor();
  expect(await page.getByRole('checkbox', { name: /Workspace.*replaces for good: reports\/茶.txt/ }).isChecked()).toBe(
    false,
  );
  for (const name of ['Select none', 'Select all']) await button(page, name).click();
  const workspace = page.getByRole('checkbox', { name: /Workspace/ });
  expect(await workspace.isChecked()).toBe(false);
  await workspace.check();
  expect(await page.locator('.notice.warning').innerText()).toContain('replaces for good');
  await button(page, 'Select none').click();
  await page.getByRole('checkbox', { name: /Counter.*replaces the installed one \(Renamed/ }).check();
  expect(await confirmImport(page)).toBe('Imported 1 of 1.');
  const state = async () => [
    (await extension.api('userscripts.get', { id: scriptId })).metadata.name,
    await extension.api('values.list', { id: scriptId }),
  ];
  expect(await state()).toEqual(['Counter', [['count', '1']]]);
  expect((await extension.api('preferences.get')).updateIntervalDays).toBe(1);

  const trash = await extension.openOptions('trash');
  acceptQuestions(trash);
  await button(trash, 'Restore Renamed').click();
  await expect.poll(state).toEqual(['Renamed', [['count', '2']]]);
  await expectSoundStore(extension);
});

test('a second import of the same backup adds nothing', async () => {
  const counts = async () =>
    Promise.all(
      ['history', 'trash', 'skills', 'spaces'].map(async (table) => (await extension.readTable(table)).length),
    );
  await confirmImport(await chooseBackup(extension, backup));
  const before = await counts();
  expect(await confirmImport(await chooseBackup(extension, backup))).toBe('Imported 6 of 6.');
  expect(await counts()).toEqual(before);
});

test('a backup of more than 512 MiB, which history alone can reach, is read again', {
  tags: ['slow'],
  timeout: 400_000,
}, async () => {
  const large = await startExtension();
  large.context.setDefaultTimeout(180_000);
  await untilBlobsHaveRoom(large);
  // Published revisions are never dropped.
  const install = (n) =>
    large.evaluate(
      ([n, entry]) =>
        new Promise((resolve) => {
          const files = [
            { path: 'SKILL.md', content: new Blob([entry]) },
            { path: 'a.txt', content: new Blob([String(n).repeat(20_000_000)]) },
          ];
          const port = chrome.runtime.connect();
          port.onMessage.addListener(resolve);
          port.postMessage({
            id: 1,
            name: 'skills.install',
            input: { files, source: { kind: 'file', id: 'file:a', name: 'a' } },
          });
        }),
      [n, oneScript('large', '')['SKILL.cat.md']],
    );
  for (let n = 10; n < 24; n++) expect(await install(n)).not.toHaveProperty('error');
  const bytes = await exportBackup(large, false);
  const [{ id }] = await large.api('skills.list');
  const history = await large.api('history.list', { id });
  await large.api('skills.remove', { ids: [id] });
  await large.api('trash.erase', { ids: [id] });

  expect(await confirmImport(await chooseBackup(large, bytes))).toBe('Imported 2 of 2.');
  expect([history.length, await large.api('history.list', { id })]).toEqual([14, history]);
});

test('an import leaves the draft that is here, and archives the backup’s', async () => {
  const id = await extension.installSkill(oneScript('drafted', ''));
  const save = (line, editedId) =>
    extension.api('skills.saveDraft', {
      id,
      editedId,
      files: [{ path: 'SKILL.md', content: skillMd('drafted', line) }],
    });
  const old = await save('version: 1');
  const earlier = await exportBackup(extension, false);
  const latest = await save('version: 2', old.revisionId);
  await confirmImport(await chooseBackup(extension, earlier));
  const states = (await extension.api('history.list', { id })).map(({ revisionId, state }) => [revisionId, state]);
  expect(Object.fromEntries(states)).toMatchObject({ [old.revisionId]: 'archived', [latest.revisionId]: 'draft' });
});
