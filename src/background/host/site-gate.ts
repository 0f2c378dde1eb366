import { createDispatch, type Dispatch } from '../../core/api/contract.ts';
import { type SiteApis, siteApis } from '../../core/api/skill-apis.ts';
import type { Caller } from '../features/caller.ts';
import { callSkill } from '../features/skills/call.ts';
import { toSummary } from '../features/skills/catalogue.ts';
import { skillNotFound } from '../features/skills/manage.ts';
import type { Services } from './services.ts';

/** To a site, a skill that it is not offered is one that does not exist. */
export function createSiteGate({ skills, offers }: Services): Dispatch<Caller> {
  return createDispatch<SiteApis, Caller>(siteApis, {
    'skills.list': async (_, { source }) => {
      const offered = await Promise.all((await offers.skillIdsOf(source)).map((id) => skills.store.get(id)));
      return offered
        .filter(({ isDraft }) => !isDraft)
        .sort((a, b) => a.name.localeCompare(b.name))
        .map((skill) => ({ ...toSummary(skill), installUrl: undefined }));
    },
    'skills.call': async (request, caller) => {
      const loaded = await skills.catalogue.load(request.skillName);
      if (!loaded || !(await offers.has(caller.source, loaded.skill.id))) throw skillNotFound(request.skillName);
      return callSkill(skills, caller, request);
    },
  });
}
