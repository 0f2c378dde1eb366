import { normalizeName } from '../../../core/skill/scalars.ts';
import type { Caller } from '../caller.ts';
import type { SkillDeps } from './deps.ts';
import { withTakeover } from './takeover.ts';

export function removeSkillAsCaller(deps: SkillDeps, caller: Caller, rawName: string): Promise<boolean> {
  const name = normalizeName(rawName);
  return withTakeover(deps, caller, 'remove', name, (ownerIds) => deps.store.moveToTrash(name, ownerIds));
}

export async function removeSkillAsUser({ store, changed }: SkillDeps, id: string): Promise<void> {
  const { name, source } = await store.get(id);
  await store.moveToTrash(name, [source.id]);
  changed();
}

export async function restoreSkill({ trash, changed }: SkillDeps, id: string): Promise<void> {
  await trash.restore(id);
  changed();
}

export async function setSkillEnabled({ store, changed }: SkillDeps, id: string, enabled: boolean): Promise<void> {
  await store.update(id, () => ({ enabled }));
  changed();
}
