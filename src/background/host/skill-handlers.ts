import type { Handlers } from '../../core/api/contract.ts';
import type { skillApis } from '../../core/api/skill-apis.ts';
import type { Call } from '../features/caller.ts';
import { installAsCaller } from '../features/install/skill.ts';
import { callSkill } from '../features/skills/call.ts';
import { toRecord } from '../features/skills/catalogue.ts';
import { removeAsCaller } from '../features/skills/manage.ts';
import { listVisible, loadVisible } from '../features/skills/visible.ts';
import type { Services } from './services.ts';

export const skillHandlers = ({ skills }: Services): Handlers<typeof skillApis, Call> => ({
  'skills.list': (_, { caller }) => listVisible(skills, caller),
  'skills.get': async ({ name }, { caller }) => {
    const loaded = await loadVisible(skills, caller, name);
    return loaded ? toRecord(loaded.skill, loaded.revision.manifest) : null;
  },
  'skills.install': (parts, { caller }) => installAsCaller(skills, caller, parts),
  'skills.remove': ({ name }, { caller }) => removeAsCaller(skills, caller, name),
  'skills.call': (request, { caller, progress }) => callSkill(skills, caller, request, progress),
});
