import type { Source } from '../../../core/skill/model.ts';
import type { Guarded } from '../../store/skill-store.ts';
import type { Caller } from '../caller.ts';
import type { SkillDeps } from './deps.ts';

/**
 * Makes a write that may touch another source's skill. The transaction checks the owner, so a skill
 * that changes hands while the prompt is open is asked about again.
 */
export async function withTakeover<T>(
  { approvals, changed }: SkillDeps,
  caller: Caller,
  kind: 'replace' | 'remove',
  skillName: string,
  write: (ownerIds: readonly string[]) => Promise<Guarded<T>>,
): Promise<T> {
  const ownerIds = [actorOf(caller).id];
  for (;;) {
    const outcome = await write(ownerIds);
    if (!outcome.owner) {
      changed();
      return outcome.result;
    }
    await approvals.requireTakeover(caller, kind, skillName, outcome.owner);
    ownerIds.push(outcome.owner.id);
  }
}

/** What a run installs is its skill's, which must not get at the skills of whoever called it. */
export function actorOf(caller: Caller): Source {
  if (caller.kind !== 'run') return caller.source;
  const { id, name } = caller.code.owner;
  return { kind: 'skill', id: `skill:${id}`, name };
}
