import type { SkillSummary } from '../../../core/skill/model.ts';
import { spaceIdOf } from '../../../core/skill/space.ts';
import type { SkillRow } from '../../store/schema.ts';
import { actorOf, type Identity, rootOf } from '../caller.ts';
import { type LoadedSkill, toSummary } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';

/** To a caller, a skill that is unpublished or that it may not see is one that does not exist. */

export async function loadVisible(deps: SkillDeps, caller: Identity, name: string): Promise<LoadedSkill | undefined> {
  const loaded = (await deps.catalogue.load(name)) ?? (await deps.catalogue.loadRenamed(actorOf(caller), name));
  const maySee = await filterFor(deps, caller);
  return loaded && (!maySee || maySee(loaded.skill)) ? loaded : undefined;
}

export async function listVisible(deps: SkillDeps, caller: Identity): Promise<SkillSummary[]> {
  const published = (await deps.catalogue.list()).filter(({ state }) => state === 'published');
  const maySee = await filterFor(deps, caller);
  if (!maySee) return published.map(toSummary);
  // A private address may hold a token.
  return published.filter(maySee).map((skill) => ({ ...toSummary(skill), installUrl: undefined }));
}

/** A site sees what it is offered and a client its spaces, also through the skills that they run. Others see all. */
async function filterFor({ offers }: SkillDeps, caller: Identity): Promise<((skill: SkillRow) => boolean) | undefined> {
  const root = rootOf(caller);
  if (root.kind === 'client') return (skill) => root.client.spaceIds.includes(spaceIdOf(skill));
  if (root.kind !== 'site') return undefined;
  const offered = await offers.skillIdsFor(root.origin);
  return ({ id }) => offered.has(id);
}
