import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import type { SkillScript } from '../../../core/skill/model.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import type { Caller } from '../caller.ts';
import type { LoadedSkill } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';
import { skillDisabled, skillNotFound } from './manage.ts';
import { runScript } from './run-script.ts';
import { loadVisible } from './visible.ts';

export interface CallRequest {
  skillName: string;
  scriptName: string;
  params: Record<string, unknown>;
}

export async function callSkill(
  deps: SkillDeps,
  caller: Caller,
  { skillName, scriptName, params }: CallRequest,
): Promise<unknown> {
  const loaded = await loadEnabled(deps, caller, skillName);
  const script = findScript(loaded, scriptName);
  return runScript(deps, caller, {
    loaded,
    script,
    params,
    onLog: ({ level, text }) => caller.log({ level, text: `[${loaded.skill.name}/${script.name}] ${text}` }),
    // The user may have switched it off while a prompt was open.
    confirm: () => loadEnabled(deps, caller, skillName),
  });
}

/** The workbench runs any revision, also of a skill that is switched off. */
export async function tryRevision(
  deps: SkillDeps,
  caller: Caller,
  request: { id: string; revisionId: string } & Omit<CallRequest, 'skillName'>,
): Promise<unknown> {
  const loaded = await deps.catalogue.loadRevision(await deps.store.get(request.id), request.revisionId);
  const script = findScript(loaded, request.scriptName);
  return runScript(deps, caller, { loaded, script, params: request.params, onLog: caller.log });
}

async function loadEnabled(deps: SkillDeps, caller: Caller, name: string): Promise<LoadedSkill> {
  const loaded = await loadVisible(deps, caller, name);
  if (!loaded) throw skillNotFound(name);
  if (!loaded.skill.enabled) throw skillDisabled(loaded.skill.name);
  return loaded;
}

function findScript({ skill, revision, scripts }: LoadedSkill, name: string): SkillScript {
  const script = scripts.get(normalizeName(name));
  if (script) return script;
  const known = excerpt(revision.manifest.scripts.map((other) => other.name).join(', '), 500) || 'none';
  throw new HostError(
    'not_found',
    `Script "${excerpt(name)}" not found in skill "${skill.name}". Its scripts: ${known}.`,
  );
}
