import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { openDatabase } from '../../../src/background/store/database.ts';
import { SkillStore } from '../../../src/background/store/skill-store.ts';
import { TrashStore } from '../../../src/background/store/trash-store.ts';
import { hashFile, hashRevision } from '../../../src/core/skill/revision.ts';

const dayMs = 24 * 60 * 60 * 1000;
const source = { kind: 'userscript', id: 'me', name: 'Me' };

function openStores() {
  const db = openDatabase(crypto.randomUUID());
  const skills = new SkillStore(db);
  const publish = async (name) => {
    const files = [
      await hashFile('SKILL.cat.md', Buffer.from(name)),
      await hashFile('references/shared.md', Buffer.from('shared')),
    ];
    const manifest = { name, config: {}, scripts: [], referenceNames: [] };
    return (await skills.publish({ id: await hashRevision(files), files, manifest }, source, ['me'])).result;
  };
  return { db, skills, publish, trash: new TrashStore(db) };
}

test('after 30 days a removed skill goes, with the files that only it used', async () => {
  const { db, skills, publish, trash } = openStores();
  await publish('kept');
  const { id } = await publish('removed');
  await skills.moveToTrash([id]);

  await trash.purgeExpired(Date.now() + 29 * dayMs);
  expect(await db.files.count()).toBe(3);
  await trash.purgeExpired(Date.now() + 31 * dayMs);
  expect((await db.files.toArray()).map(({ bytes }) => Buffer.from(bytes).toString()).sort()).toEqual([
    'kept',
    'shared',
  ]);
  await expect(trash.restore([id])).rejects.toThrow('no longer in the trash');
});

test('a skill whose name was taken stays in the trash until the name is free', async () => {
  const { skills, publish, trash } = openStores();
  const { id } = await publish('a');
  await skills.moveToTrash([id]);
  const namesake = await publish('a');
  await expect(trash.restore([id])).rejects.toThrow('same name');

  await skills.moveToTrash([namesake.id]);
  await trash.restore([id]);
  expect((await skills.findByName('a')).id).toBe(id);
});
