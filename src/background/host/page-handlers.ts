import { createDispatch, type Dispatch } from '../../core/api/contract.ts';
import { type PageApis, pageApis } from '../../core/api/page-apis.ts';
import { exportAll } from '../features/backup/export.ts';
import { importSkill } from '../features/backup/import-skill.ts';
import { importUserscript } from '../features/backup/import-userscript.ts';
import type { Call } from '../features/caller.ts';
import { scheduleUpdates } from '../features/userscripts/updates.ts';
import { announce } from '../platform/announce.ts';
import { letThroughIfPage } from '../platform/install-links.ts';
import { clientPageHandlers } from './client-page-handlers.ts';
import type { Services } from './services.ts';
import { skillPageHandlers } from './skill-page-handlers.ts';
import { userscriptPageHandlers } from './userscript-page-handlers.ts';
import { workspaceHandlers } from './workspace-handlers.ts';

export function createPageDispatch(services: Services): Dispatch<Call> {
  const { skills, userscripts, prompts, trash, backups } = services;
  return createDispatch<PageApis, Call>(pageApis, {
    ...userscriptPageHandlers(services),
    ...skillPageHandlers(services),
    ...workspaceHandlers(services),
    ...clientPageHandlers(services),

    'installLinks.letThroughIfPage': (link, { caller, progress }) =>
      letThroughIfPage(link, caller.signal, () => progress('may go')),

    'trash.list': async () =>
      (await trash.list()).map(({ id, kind, row, removedAt }) => ({
        id,
        kind,
        removedAt,
        name: kind === 'skill' ? row.name : row.metadata.name,
      })),
    'trash.restore': async ({ ids }) => {
      await trash.restore(ids);
      skills.changed();
      await userscripts.changed();
    },
    'trash.erase': ({ ids }) => trash.erase(ids).then(() => announce('trash')),

    'preferences.get': () => userscripts.settings.getPreferences(),
    'preferences.set': async (preferences) => {
      await userscripts.settings.setPreferences(preferences);
      await scheduleUpdates(userscripts);
      announce('settings');
    },

    'backup.export': ({ withSecrets }) => exportAll(backups, userscripts.settings, withSecrets),
    'backup.importUserscript': async (imported) => {
      const { id, problem } = await importUserscript(userscripts, imported);
      // Not awaited, so that the scripts of a large backup are registered in a few goes.
      userscripts.changed().catch(console.error);
      return { id, problem };
    },
    'backup.importSkill': (imported) => importSkill(skills, backups, imported),

    'prompts.get': ({ id }) => prompts.question(id),
    'prompts.preview': ({ id }) => prompts.preview(id),
    'prompts.answer': ({ id, answer }) => prompts.answer(id, answer),
  });
}
