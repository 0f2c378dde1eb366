import 'fake-indexeddb/auto';
// The service worker's code uses built-ins that Node 20 lacks.
import 'core-js/actual/iterator/index.js';
import 'core-js/actual/map/group-by.js';
import 'core-js/actual/set/index.js';
import { openStores } from '../../../src/background/store/stores.ts';
import { hashFile, hashRevision } from '../../../src/core/skill/revision.ts';
import { theUser } from '../../../src/core/skill/source.ts';
import { parseUserscript } from '../../../src/core/userscript/metadata.ts';
import { codePath, fingerprint } from '../../../src/core/userscript/revision.ts';
import { userscript } from '../../fixtures/sources.ts';

export const owner = { kind: 'userscript', id: 'owner', name: 'Owner' };
export const stranger = { kind: 'userscript', id: 'stranger', name: 'Stranger' };
export const client = { kind: 'client', id: 'client:1', name: 'Desktop' };

export async function skillRevision(name, text = '', manifest = {}) {
  const files = [
    await hashFile('SKILL.md', Buffer.from(name + text)),
    await hashFile('shared.md', Buffer.from('shared')),
  ];
  const whole = { name, config: {}, scripts: [], referenceNames: [], ...manifest };
  return { id: await hashRevision(files), files, manifest: whole, version: whole.version ?? '' };
}

export async function scriptRevision(code) {
  const files = [await hashFile(codePath, Buffer.from(code))];
  const { metadata } = parseUserscript(codePath, code);
  return {
    id: await hashRevision(files),
    files,
    metadata,
    version: metadata.version,
    fingerprint: await fingerprint(code),
  };
}

/** The real stores on a database in memory, with short ways to commit. */
export function openTestStores(onChanges = () => {}) {
  const stores = openStores(onChanges, crypto.randomUUID());
  const { skillStore, userscriptStore, drafts } = stores;
  return {
    ...stores,
    async installSkill(name, { text, by = owner, manifest, keepsData } = {}) {
      const replaces = (await skillStore.findTarget(by, name)) ?? null;
      return skillStore.commit({ revision: await skillRevision(name, text, manifest), by, replaces, keepsData });
    },
    async saveDraft(skill, text, { by = theUser, editedId = skill?.revisionId, name = skill?.name } = {}) {
      const revision = await skillRevision(name, text);
      return { ...(await drafts.save({ id: skill?.id, revision, by, editedId })), draftId: revision.id };
    },
    async commitScript(body, { by = theUser, origin = 'edit', code = userscript('Script', body) } = {}) {
      const [installed = null] = await userscriptStore.list();
      return userscriptStore.commit({ revision: await scriptRevision(code), by, origin, replaces: installed });
    },
  };
}
