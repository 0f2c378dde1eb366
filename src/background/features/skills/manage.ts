import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import type { SkillRow } from '../../store/database.ts';
import type { Guarded } from '../../store/skill-store.ts';
import type { Caller } from '../caller.ts';
import type { SkillDeps } from './deps.ts';
import { withTakeover } from './takeover.ts';

export function skillNotFound(name: string): HostError {
  return new HostError('not_found', `Skill "${excerpt(name)}" not found. Install it first.`);
}

export function skillDisabled(name: string): HostError {
  return new HostError('disabled', `Skill "${name}" is disabled. Switch it on under Skills in Skillmonkey's options.`);
}

export async function removeSkillAsCaller(deps: SkillDeps, caller: Caller, rawName: string): Promise<boolean> {
  const name = normalizeName(rawName);
  return (await withTakeover(deps, caller, 'remove', name, (ownerIds) => remove(deps, name, ownerIds))) !== undefined;
}

export async function removeSkillAsUser(deps: SkillDeps, id: string): Promise<void> {
  const { name, source } = await deps.store.get(id);
  await remove(deps, name, [source.id]);
  deps.changed();
}

export async function setSkillEnabled(
  { store, runs, changed }: SkillDeps,
  id: string,
  enabled: boolean,
): Promise<void> {
  const { name } = await store.update(id, () => ({ enabled }));
  changed();
  if (!enabled) runs.refuseWaiting(id, skillDisabled(name));
}

async function remove(
  { store, runs }: SkillDeps,
  name: string,
  ownerIds: readonly string[],
): Promise<Guarded<SkillRow | undefined>> {
  const outcome = await store.moveToTrash(name, ownerIds);
  if (!outcome.owner && outcome.result) runs.refuseWaiting(outcome.result.id, skillNotFound(name));
  return outcome;
}
