import type { SkillSummary } from '../../../core/skill/model.ts';
import type { Caller } from '../caller.ts';
import { type LoadedSkill, toSummary } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';

/** To a caller, a skill that is unpublished or that it may not see is one that does not exist. */

export async function loadVisible(
  { catalogue }: SkillDeps,
  { maySee }: Caller,
  name: string,
): Promise<LoadedSkill | undefined> {
  const loaded = await catalogue.load(name);
  return !loaded || !maySee || (await maySee(loaded.skill.id)) ? loaded : undefined;
}

export async function listVisible({ catalogue }: SkillDeps, { maySee }: Caller): Promise<SkillSummary[]> {
  const published = (await catalogue.list()).filter(({ isDraft }) => !isDraft);
  if (!maySee) return published.map(toSummary);
  const isSeen = await Promise.all(published.map(({ id }) => maySee(id)));
  // A private address may hold a token.
  return published.filter((_, index) => isSeen[index]).map((skill) => ({ ...toSummary(skill), installUrl: undefined }));
}
