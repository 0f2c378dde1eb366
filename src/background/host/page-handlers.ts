import { createDispatch, type Dispatch } from '../../core/api/contract.ts';
import { type PageApis, pageApis } from '../../core/api/page-apis.ts';
import type { Prompts } from '../features/approvals/prompts.ts';
import { toSummary } from '../features/skills/catalogue.ts';
import { getConfig, setConfig } from '../features/skills/config.ts';
import type { SkillDeps } from '../features/skills/deps.ts';
import { removeSkillAsUser, restoreSkill, setSkillEnabled } from '../features/skills/manage.ts';
import type { Registry } from '../features/userscripts/registry.ts';
import type { Userscripts } from '../features/userscripts/userscripts.ts';

interface PageDeps {
  userscripts: Userscripts;
  registry: Registry;
  skills: SkillDeps;
  prompts: Prompts;
}

export function createPageDispatch({ userscripts, registry, skills, prompts }: PageDeps): Dispatch<void> {
  return createDispatch<PageApis, void>(pageApis, {
    'userscripts.allowed': () => registry.reconcile(),
    'userscripts.list': async () =>
      (await userscripts.list()).map(({ id, enabled, metadata }) => ({ id, enabled, metadata })),
    'userscripts.preview': ({ url }) => userscripts.preview(url),
    'userscripts.install': ({ url, code }) => userscripts.install(url, code),
    'userscripts.setEnabled': ({ id, enabled }) => userscripts.setEnabled(id, enabled),
    'userscripts.remove': ({ id }) => userscripts.remove(id),
    'userscripts.restore': ({ id }) => userscripts.restore(id),

    'skills.list': async () =>
      (await skills.catalogue.list()).map((row) => ({ ...toSummary(row), id: row.id, source: row.source })),
    'skills.setEnabled': ({ id, enabled }) => setSkillEnabled(skills, id, enabled),
    'skills.remove': ({ id }) => removeSkillAsUser(skills, id),
    'skills.restore': ({ id }) => restoreSkill(skills, id),
    'skills.getConfig': ({ id }) => getConfig(skills, id),
    'skills.setConfig': ({ id, changes }) => setConfig(skills, id, changes),

    'prompts.get': ({ id }) => prompts.question(id),
    'prompts.answer': ({ id, answer }) => prompts.answer(id, answer),
  });
}
