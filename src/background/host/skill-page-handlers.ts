import type { Handlers } from '../../core/api/contract.ts';
import type { skillPageApis } from '../../core/api/skill-page-apis.ts';
import { toJsonText } from '../../core/result-json.ts';
import { listApprovals, revokeApproval } from '../features/approvals/manage.ts';
import type { Call } from '../features/caller.ts';
import { tryRevision } from '../features/skills/call.ts';
import { toListed } from '../features/skills/catalogue.ts';
import { getConfig, setConfig } from '../features/skills/config.ts';
import { downloadPackages } from '../features/skills/download.ts';
import { installAsUser, previewPackage, readContents, saveDraft } from '../features/skills/install.ts';
import { removeAsUser, setEnabled } from '../features/skills/manage.ts';
import { checkSkillUpdates } from '../features/skills/updates.ts';
import { listEditorTools, runInEditor } from '../features/tools/editor-tools.ts';
import { toDataUrl } from '../platform/data-url.ts';
import type { Services } from './services.ts';

export function skillPageHandlers(services: Services): Handlers<typeof skillPageApis, Call> {
  const { skills: deps, offers } = services;
  const { store, catalogue, runLog, changed } = deps;
  return {
    'skills.list': async () => (await catalogue.list()).map(toListed),
    'skills.get': async ({ id }) => {
      const [skill, links] = await Promise.all([store.get(id), store.listLinks(id)]);
      const revisions = links.map(async ({ revisionId, state, source, createdAt }) => {
        const { version = '' } = (await store.getRevision(revisionId)).manifest;
        return { revisionId, state, source, createdAt, version };
      });
      return { ...toListed(skill), revisions: await Promise.all(revisions) };
    },
    'skills.setEnabled': ({ ids, enabled }) => setEnabled(deps, ids, enabled),
    'skills.remove': ({ ids }) => removeAsUser(deps, ids),
    'skills.getConfig': ({ id }) => getConfig(deps, id),
    'skills.setConfig': ({ id, changes }) => setConfig(deps, id, changes),

    'skills.writeValues': async ({ id, changes }) => services.values.edit((await store.get(id)).id, undefined, changes),

    'skills.download': ({ url }, { caller: { signal } }) => downloadPackages(deps, url, { signal }),
    'skills.preview': ({ files }) => previewPackage(deps, files),
    'skills.install': async (request, { caller: user }) => {
      const { id, revisionId } = await installAsUser(deps, user, request);
      return { id, revisionId };
    },
    'skills.checkUpdates': async ({ ids }) =>
      checkSkillUpdates(deps, await Promise.all(ids.map((id) => store.get(id)))),

    'skills.saveDraft': (request, { caller: user }) => saveDraft(deps, user, request),
    'revisions.get': ({ id }) => readContents(deps, id),
    'revisions.publish': ({ id, revisionId }) => store.makeCurrent(id, revisionId).then(changed),
    'revisions.archive': ({ id, revisionId }) => store.archive(id, revisionId).then(changed),
    'files.read': ({ digests }) => Promise.all(digests.map(async (digest) => new Blob([await deps.readFile(digest)]))),

    'runs.start': async (request, { caller, progress }) => {
      const result = await tryRevision(deps, caller, request, progress);
      return request.asJsonText ? toJsonText(result, toDataUrl) : result;
    },
    'tools.listForEditor': () => listEditorTools(deps),
    'tools.runInEditor': (request, { caller, progress }) => runInEditor(deps, caller, request, progress),
    'runs.list': async () => (await runLog.list()).map(({ lines: _lines, error: _error, ...summary }) => summary),
    'runs.get': async ({ id }) => (await runLog.list()).find((run) => run.id === id) ?? null,
    'runs.stop': ({ id }) => runLog.stop((run) => run.id === id),
    'runs.clear': () => runLog.clear(),

    'approvals.list': ({ skillId }) => listApprovals(services, skillId),
    'approvals.revoke': ({ key }) => revokeApproval(services, key).then(() => offers.reconcile()),
    'sites.offer': async ({ site, ids }) => {
      await Promise.all(ids.map((id) => store.get(id)));
      await offers.add(site, ids);
    },
  };
}
