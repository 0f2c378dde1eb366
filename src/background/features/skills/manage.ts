import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import type { SkillRow } from '../../store/database.ts';
import type { Guarded } from '../../store/skill-store.ts';
import type { Caller } from '../caller.ts';
import type { SkillDeps } from './deps.ts';
import { withTakeover } from './takeover.ts';
import { loadVisible } from './visible.ts';

export function skillNotFound(name: string): HostError {
  return new HostError('not_found', `Skill "${excerpt(name)}" not found. Install it first.`);
}

export function skillDisabled(name: string): HostError {
  return new HostError('disabled', `Skill "${name}" is disabled. Switch it on under Skills in Skillmonkey's options.`);
}

export async function removeAsCaller(deps: SkillDeps, caller: Caller, name: string): Promise<boolean> {
  const { skill } = (await loadVisible(deps, caller, name)) ?? {};
  if (!skill) return false;
  if (skill.source.kind === 'space')
    throw new HostError('forbidden', `"${skill.name}" is in a team space, which is read-only.`);
  const removed = await withTakeover(deps, caller, 'remove', skill.name, (ownerIds) =>
    remove(deps, [skill.id], ownerIds),
  );
  return removed.length > 0;
}

export async function removeAsUser(deps: SkillDeps, ids: string[]): Promise<void> {
  await remove(deps, ids);
  deps.changed();
}

export async function setEnabled({ store, runs, changed }: SkillDeps, ids: string[], enabled: boolean): Promise<void> {
  const skills = await store.update(ids, () => ({ enabled }));
  changed();
  if (!enabled) for (const { id, name } of skills) runs.refuseWaiting(id, skillDisabled(name));
}

async function remove(
  { store, runs }: SkillDeps,
  ids: string[],
  ownerIds?: readonly string[],
): Promise<Guarded<SkillRow[]>> {
  const outcome = await store.moveToTrash(ids, ownerIds);
  if (!outcome.owner) for (const { id, name } of outcome.result) runs.refuseWaiting(id, skillNotFound(name));
  return outcome;
}
