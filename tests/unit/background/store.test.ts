import { describe, expect, test } from 'vitest';
import { limits } from '../../../src/core/limits.ts';
import { namedSource, theUser } from '../../../src/core/skill/source.ts';
import { userscript } from '../../fixtures/sources.ts';
import { client, openTestStores, owner, scriptRevision, skillRevision, stranger } from './stores.ts';

const dayMs = 24 * 60 * 60 * 1000;
const fromWeb = { by: namedSource('url', 'http://a.test/a.user.js'), origin: 'install' };
const team = { kind: 'space', id: 'space:1', name: 'team' };
const statesOf = async ({ history }, { id }) => (await history.list(id)).map(({ state }) => state);
const hasFile = (stores, { files: [{ digest }] }) => stores.readFile(digest).then(Boolean, () => false);

describe('the change feed', () => {
  test('tells of a transaction once, with the ids in each table, before the writer goes on', async () => {
    const heard = [];
    const stores = openTestStores((changes) => heard.push(changes));
    const { id } = await stores.installSkill('a');
    expect(heard).toHaveLength(1);
    expect([...heard[0].keys()].sort()).toEqual(['files', 'history', 'revisions', 'skills', 'slugs']);
    expect(heard[0].get('skills')).toEqual(new Set([id]));

    await stores.valueStore.write(new Map([[id, [['key', '1']]]]));
    expect(heard[1].get('storedValues')).toEqual(new Set([id]));
    await stores.skillStore.moveToTrash([id]);
    await stores.trash.erase([id]);
    expect(heard.at(-1).get('storedValues')).toEqual(new Set([id]));
  });

  test('says nothing of a transaction that failed or only read', async () => {
    const heard = [];
    const stores = openTestStores((changes) => heard.push(changes));
    const { id } = await stores.installSkill('a');
    await stores.skillStore.list();
    await expect(stores.offerStore.add('http://a.test', [id, 'missing'])).rejects.toThrow('no longer there');
    expect(heard).toHaveLength(1);
  });
});

describe('a commit', () => {
  test('is refused when the item is no longer as its caller saw it', async () => {
    const stores = openTestStores();
    const [skill, script] = [await stores.installSkill('a'), await stores.commitScript('1')];
    await Promise.all([stores.installSkill('a', { text: 'later' }), stores.commitScript('2')]);
    const mismatch = { code: 'revision_mismatch' };
    for (const replaces of [skill, null]) {
      await expect(
        stores.skillStore.commit({ revision: await skillRevision('a', 'mine'), by: owner, replaces }),
      ).rejects.toMatchObject(mismatch);
    }
    const revision = await scriptRevision(userscript('Script', '3'));
    for (const replaces of [script, null])
      await expect(stores.userscriptStore.commit({ revision, ...fromWeb, replaces })).rejects.toMatchObject(mismatch);
  });

  test('marks a script as edited only while its code differs from what was delivered, whatever its line ends', async () => {
    const stores = openTestStores();
    const code = userscript('Script', 'one();\ntwo();');
    await stores.commitScript('', { ...fromWeb, code: code.replaceAll('\n', '\r\n') });
    expect((await stores.commitScript('other()')).isEdited).toBe(true);
    expect((await stores.commitScript('', { code })).isEdited).toBe(false);
  });

  test('by another source sets the secrets and values aside, from where they come back with their own code', async () => {
    const stores = openTestStores();
    const first = await stores.installSkill('a');
    await stores.skillStore.update([first.id], () => ({ secrets: { token: 'hunter2' } }));
    await stores.valueStore.write(new Map([[first.id, [['key', '"old"']]]]));
    const taken = await stores.installSkill('a', { text: 'new', by: stranger });
    expect([taken.id, taken.secrets, (await stores.valueStore.read(first.id)).entries]).toEqual([first.id, {}, []]);
    await stores.valueStore.write(new Map([[first.id, [['key', '"new"']]]]));

    const [aside] = await stores.trash.list();
    await expect(stores.trash.restore([aside.id])).rejects.toThrow('in its place');
    await stores.trash.restore([aside.id], [first.id]);
    expect(await stores.skillStore.get(first.id)).toMatchObject({
      source: owner,
      revisionId: first.revisionId,
      secrets: { token: 'hunter2' },
    });
    expect((await stores.valueStore.read(first.id)).entries).toEqual([['key', '"old"']]);

    // And that can be undone in turn, also once the skill has been removed and erased.
    const [later] = await stores.trash.list();
    await stores.skillStore.moveToTrash([first.id]);
    await stores.trash.erase([first.id]);
    await stores.trash.restore([later.id]);
    expect(await stores.skillStore.get(first.id)).toMatchObject({ source: stranger, revisionId: taken.revisionId });
    expect((await stores.history.getSkillRevision(taken.revisionId)).manifest.name).toBe('a');
    expect((await stores.valueStore.read(first.id)).entries).toEqual([['key', '"new"']]);
  });
});

describe('history', () => {
  test('keeps 50 earlier versions of a script, its last edit and its last delivery, and frees the rest', async () => {
    const stores = openTestStores();
    const first = await stores.commitScript('first', fromWeb);
    const edit = await stores.commitScript('mine');
    const [firstRevision, editRevision] = await Promise.all(
      [first, edit].map(({ revisionId }) => stores.history.getRevision(revisionId)),
    );
    for (let n = 0; n < 60; n++) await stores.commitScript(`update(${n})`, { ...fromWeb, origin: 'update' });
    expect(await stores.history.list(first.id)).toHaveLength(limits.historyEntries + 2);
    expect([await hasFile(stores, firstRevision), await hasFile(stores, editRevision)]).toEqual([false, true]);

    for (let n = 0; n < 60; n++) await stores.commitScript(`edit(${n})`);
    expect((await stores.history.list(first.id)).filter(({ origin }) => origin === 'update')).toHaveLength(1);
  });

  test('keeps 64 MiB of earlier code', async () => {
    const stores = openTestStores();
    for (let n = 0; n < 9; n++) await stores.commitScript(`//${String(n).repeat(10_000_000)}`);
    const [{ id }] = await stores.userscriptStore.list();
    expect(await stores.history.list(id)).toHaveLength(1 + 6);
  });

  test('never drops a published revision of a skill', async () => {
    const stores = openTestStores();
    for (let n = 0; n < 60; n++) await stores.installSkill('a', { text: String(n) });
    expect(await stores.history.list((await stores.skillStore.findByName('a')).id)).toHaveLength(60);
  });
});

describe('drafts', () => {
  test('each writer has one, and one that was overwritten unseen is archived', async () => {
    const stores = openTestStores();
    const skill = await stores.installSkill('a');
    let editedId = skill.revisionId;
    for (const text of ['1', '2', '3']) ({ draftId: editedId } = await stores.saveDraft(skill, text, { editedId }));
    await stores.saveDraft(skill, 'theirs', { by: client });
    expect(await statesOf(stores, skill)).toEqual(['draft', 'draft', 'published']);

    await stores.saveDraft(skill, 'from a second tab');
    expect(await statesOf(stores, skill)).toEqual(['draft', 'draft', 'archived', 'published']);
  });

  test('one knows the revision that it began from, however often it is saved', async () => {
    const stores = openTestStores();
    const first = await stores.installSkill('a');
    const { draftId: editedId } = await stores.saveDraft(first, '1');
    await stores.installSkill('a', { text: 'update' });
    expect((await stores.saveDraft(first, '2', { editedId })).drafts).toMatchObject([{ baseId: first.revisionId }]);
  });

  test('another source’s changes stay unreviewed through the user’s own edits', async () => {
    const stores = openTestStores();
    const skill = await stores.installSkill('a');
    const { draftId: editedId } = await stores.saveDraft(skill, 'theirs', { by: client });
    const { drafts, draftId } = await stores.saveDraft(skill, 'theirs and mine', { editedId });
    expect(drafts.at(-1)).toMatchObject({ writer: theUser, unreviewedFrom: client });
    await stores.drafts.approve(skill.id, draftId);
    expect((await stores.skillStore.get(skill.id)).drafts.map(({ unreviewedFrom }) => unreviewedFrom)).toEqual([
      client,
      undefined,
    ]);
  });
});

describe('a slug', () => {
  test('does not pass to a team’s skill when the personal one goes, and returns with it', async () => {
    const stores = openTestStores();
    const own = await stores.installSkill('net');
    const teams = await stores.installSkill('net', { by: team });
    expect([own.slug, teams.slug]).toEqual(['net', `net-${teams.id.slice(0, 8)}`]);
    await stores.skillStore.moveToTrash([own.id]);
    expect((await stores.installSkill('net', { by: team, text: '2' })).slug).toBe(teams.slug);
    await stores.trash.restore([own.id]);
    expect((await stores.skillStore.get(own.id)).slug).toBe('net');
  });

  test('is never taken over by a draft, and a draft gives way to a published skill', async () => {
    const stores = openTestStores();
    await stores.skillStore.moveToTrash([(await stores.installSkill('gone')).id]);
    expect((await stores.saveDraft(undefined, '', { by: client, name: 'gone' })).slug).toMatch(/^gone-/);

    const draft = await stores.saveDraft(undefined, '', { by: client, name: 'Net!' });
    expect([draft.slug, (await stores.installSkill('net')).slug]).toEqual(['net', 'net']);
    expect((await stores.skillStore.get(draft.id)).slug).toMatch(/^net-/);
  });
});

describe('the trash', () => {
  test('after 30 days a removed skill goes, with the files that only it used', async () => {
    const stores = openTestStores();
    await stores.installSkill('kept');
    const { id, revisionId } = await stores.installSkill('removed');
    const { files } = await stores.history.getRevision(revisionId);
    const held = () => Promise.all(files.map((file) => hasFile(stores, { files: [file] })));
    await stores.skillStore.moveToTrash([id]);

    await stores.trash.purgeExpired(Date.now() + 29 * dayMs);
    expect(await held()).toEqual([true, true]);
    await stores.trash.purgeExpired(Date.now() + 31 * dayMs);
    expect(await held()).toEqual([false, true]);
    await expect(stores.trash.restore([id])).rejects.toThrow('no longer in the trash');
  });

  test('a skill whose name was taken replaces its namesake only when that is named', async () => {
    const { installSkill, skillStore, trash } = openTestStores();
    const { id } = await installSkill('a');
    await skillStore.moveToTrash([id]);
    const namesake = await installSkill('a');
    await expect(trash.restore([id])).rejects.toThrow('in its place');

    await trash.restore([id], [namesake.id]);
    expect((await skillStore.findByName('a')).id).toBe(id);
    expect(await trash.list()).toMatchObject([{ id: namesake.id, inTheWay: [{ id }] }]);
  });
});

test.each(['user', 'site:http://a.test', 'client:1'])(
  'a backup cannot give a userscript the id %s, which is a caller’s',
  async (id) => {
    const { imports } = openTestStores();
    const arriving = {
      revision: await scriptRevision(userscript('A', '')),
      arrival: { state: 'published', origin: 'import', source: theUser, createdAt: 1 },
    };
    expect((await imports.commitUserscript({ id }, arriving, [])).id).toMatch(/^[\da-f-]{36}$/);
  },
);
