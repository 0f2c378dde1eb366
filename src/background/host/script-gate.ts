import { createDispatch, type Dispatch } from '../../core/api/contract.ts';
import { type ScriptApis, scriptApis } from '../../core/api/script-apis.ts';
import { HostError } from '../../core/errors.ts';
import type { Caller } from '../features/caller.ts';
import { callSkill } from '../features/skills/call.ts';
import { toRecord, toSummary } from '../features/skills/catalogue.ts';
import type { SkillDeps } from '../features/skills/deps.ts';
import { installSkill } from '../features/skills/install.ts';
import { removeSkillAsCaller } from '../features/skills/manage.ts';

/** The one gate that every script's call passes: the grant, then the schema, then the handler. */
export function createScriptGate(skills: SkillDeps): Dispatch<Caller> {
  return createDispatch<ScriptApis, Caller>(
    scriptApis,
    {
      'skills.list': async () => (await skills.catalogue.list()).map(toSummary),
      'skills.get': async ({ name }) => {
        const loaded = await skills.catalogue.load(name);
        return loaded ? toRecord(loaded.skill, loaded.revision.manifest) : null;
      },
      'skills.install': (parts, caller) => installSkill(skills, caller, parts),
      'skills.remove': ({ name }, caller) => removeSkillAsCaller(skills, caller, name),
      'skills.call': (request, caller) => callSkill(skills, caller, request),
    },
    ({ grant }, caller) => {
      if (!caller.grants.has(grant))
        throw new HostError('not_granted', `Add "// @grant ${grant}" to the header of "${caller.name}".`);
    },
  );
}
