import type { Handlers } from '../../core/api/contract.ts';
import type { skillApis } from '../../core/api/skill-apis.ts';
import { callSkill } from '../features/skills/call.ts';
import { toRecord, toSummary } from '../features/skills/catalogue.ts';
import { installSkill } from '../features/skills/install.ts';
import { removeSkillAsCaller } from '../features/skills/manage.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';

export const skillHandlers = ({ skills }: Services): Handlers<typeof skillApis, ScriptCall> => ({
  'skills.list': async () => (await skills.catalogue.list()).map(toSummary),
  'skills.get': async ({ name }) => {
    const loaded = await skills.catalogue.load(name);
    return loaded ? toRecord(loaded.skill, loaded.revision.manifest) : null;
  },
  'skills.install': (parts, { caller }) => installSkill(skills, caller, parts),
  'skills.remove': ({ name }, { caller }) => removeSkillAsCaller(skills, caller, name),
  'skills.call': (request, { caller }) => callSkill(skills, caller, request),
});
