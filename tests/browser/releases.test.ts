import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeFolder } from '../fixtures/folders.ts';
import { chooseBackup, confirmImport, exportBackup } from './support/backups.ts';
import { openDriver } from './support/driver.ts';
import { readReport, startExtension } from './support/extension.ts';
import { connectClient } from './support/mcp.ts';
import { fillStore, readAll } from './support/sample-store.ts';
import { dumpDatabase, expectSoundStore, replaceDatabase } from './support/store.ts';

const releases = 'tests/fixtures/releases';

/** A later release may add fields, but must keep each that was there. */
async function expectDatabaseToOpen(folder) {
  const [database, { key, shown }] = ['database.json', 'expected.json'].map((name) =>
    JSON.parse(readFileSync(join(folder, name), 'utf8')),
  );
  // Or the trash would be emptied as the fixture ages.
  for (const row of database.tables.trash.rows) row.removedAt = Date.now();
  const profileDir = writeFolder({});
  const extension = await startExtension({ profileDir });
  await replaceDatabase(extension, database, key);
  await extension.context.close();
  await extension.start({ profileDir });

  expect(await readAll(extension)).toMatchObject(shown);
  await extension.api('trash.restore', { ids: (await extension.api('trash.list')).map(({ id }) => id) });
  const skills = await expectToWork(extension, (call) => call);
  expect(await skills.call('binned', 'main')).toBe('back');
  expect(await skills.call('team/shared', 'main')).toBe('ours');
  const agent = await connectClient(key);
  onTestFinished(() => agent.close());
  expect((await agent.recall({ query: 'weather' })).skills).toMatchObject([{ slug: 'weather' }]);
}

async function expectBackupToOpen(folder) {
  const { shown } = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
  const extension = await startExtension();
  const page = await chooseBackup(extension, readFileSync(join(folder, 'backup.zip')));
  expect(await confirmImport(page)).toMatch(/^Imported (\d+) of \1\.$/);

  expect((await readAll(extension)).backedUp).toMatchObject(shown.backedUp);
  // A backup carries no approvals.
  await expectToWork(extension, (call) => extension.approved(call));
}

/** With no network: the server of this browser has none of the libraries. */
async function expectToWork(extension, approved) {
  await extension.api('userscripts.allowed');
  expect(await readReport(await extension.open('http://added.test/'))).toEqual([
    'library',
    '茶',
    { cups: 2 },
    'edited',
  ]);
  const skills = await openDriver(extension.context, 'app');
  expect(await approved(skills.call('weather', 'main'))).toEqual([2, 'library', 'hunter2', 'Lund', 3]);
  await expectSoundStore(extension);
  return skills;
}

describe.each(readdirSync(releases).filter((name) => name !== 'README.md'))('what %s stored', (release) => {
  test('its database opens whole', () => expectDatabaseToOpen(join(releases, release)));
  test('its backup opens whole', () => expectBackupToOpen(join(releases, release)));
});

test('so does what this build stores, which SAVE_RELEASE=NAME keeps as a fixture', { tags: ['soak'] }, async () => {
  const folder = process.env.SAVE_RELEASE ? join(releases, process.env.SAVE_RELEASE) : join(writeFolder({}), 'now');
  mkdirSync(folder);
  const extension = await startExtension();
  const key = await fillStore(extension);
  const save = (name, value) => writeFileSync(join(folder, name), `${JSON.stringify(value, null, 1)}\n`);
  save('expected.json', { key, shown: await readAll(extension) });
  save('database.json', await dumpDatabase(extension));
  writeFileSync(join(folder, 'backup.zip'), await exportBackup(extension, true));
  await extension.context.close();

  await expectDatabaseToOpen(folder);
  await expectBackupToOpen(folder);
});
