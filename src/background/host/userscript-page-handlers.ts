import type { Handlers } from '../../core/api/contract.ts';
import type { userscriptPageApis } from '../../core/api/userscript-page-apis.ts';
import { describeTab } from '../features/documents/tab-scripts.ts';
import { installFrom, restoreVersion, saveEdit } from '../features/userscripts/install.ts';
import { setOffForSite, setSettings, toSummary } from '../features/userscripts/manage.ts';
import { downloadSource, toPreview } from '../features/userscripts/read-source.ts';
import { acceptOffer, checkUpdates, getOffer } from '../features/userscripts/updates.ts';
import type { Services } from './services.ts';

export function userscriptPageHandlers({
  userscripts: deps,
  registry,
  values,
  documents,
}: Services): Handlers<typeof userscriptPageApis, unknown> {
  const { store, changed } = deps;
  return {
    'userscripts.allowed': () => registry.ensureCurrent(),
    'userscripts.list': async () => (await store.list()).map(toSummary),
    'userscripts.get': async ({ id }) => {
      const script = await store.get(id);
      return { ...toSummary(script), code: (await store.getVersion(script.versionId)).code };
    },
    'userscripts.preview': async ({ url }) => toPreview(deps, url, await downloadSource(url)),
    'userscripts.install': async ({ url, code }) => void (await installFrom(deps, url, code)),
    'userscripts.save': async ({ id, code }) => ({ id: (await saveEdit(deps, id, code)).id }),
    'userscripts.setEnabled': ({ ids, enabled }) => store.update(ids, () => ({ enabled })).then(changed),
    'userscripts.setSettings': ({ id, settings }) => setSettings(deps, id, settings),
    'userscripts.setOffForSite': ({ id, url, isOff }) => setOffForSite(deps, id, url, isOff),
    'userscripts.move': ({ id, targetId }) => store.move(id, targetId).then(changed),
    'userscripts.remove': ({ ids }) => store.moveToTrash(ids).then(changed),

    'userscripts.checkUpdates': async ({ ids }) =>
      checkUpdates(deps, await Promise.all(ids.map((id) => store.get(id)))),
    'userscripts.getOffer': ({ id }) => getOffer(deps, id),
    'userscripts.acceptOffer': ({ id, code }) => acceptOffer(deps, id, code),

    'history.list': async ({ id }) =>
      (await store.listVersions(id))
        .reverse()
        .map(({ id, version, origin, createdAt }) => ({ id, version, origin, createdAt })),
    'history.read': async ({ id }) => (await store.getVersion(id)).code,
    'history.restore': ({ id }) => restoreVersion(deps, id),

    'values.list': ({ id }) => values.list(id),
    'values.write': async ({ id, changes }) => values.edit(id, await store.get(id), changes),

    'tab.describe': async ({ tabId }) => describeTab(documents, await store.list(), tabId),
    'tab.runCommand': async ({ id, tabId, documentId, key }) =>
      documents.notify({ tabId, documentId, token: (await store.get(id)).token }, { type: 'menu', key }),
  };
}
