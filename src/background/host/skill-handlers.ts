import type { Handlers } from '../../core/api/contract.ts';
import type { skillApis } from '../../core/api/skill-apis.ts';
import { callSkill } from '../features/skills/call.ts';
import { toRecord, toSummary } from '../features/skills/catalogue.ts';
import { installAsCaller } from '../features/skills/install.ts';
import { removeAsCaller } from '../features/skills/manage.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';

export const skillHandlers = ({ skills }: Services): Handlers<typeof skillApis, ScriptCall> => ({
  'skills.list': async () => (await skills.catalogue.listPublished()).map(toSummary),
  'skills.get': async ({ name }) => {
    const loaded = await skills.catalogue.load(name);
    return loaded ? toRecord(loaded.skill, loaded.revision.manifest) : null;
  },
  'skills.install': (parts, { caller }) => installAsCaller(skills, caller, parts),
  'skills.remove': ({ name }, { caller }) => removeAsCaller(skills, caller, name),
  'skills.call': (request, { caller }) => callSkill(skills, caller, request),
});
