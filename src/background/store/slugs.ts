import { maxSlugLength, toSlug } from '../../core/skill/slug.ts';
import { spaceIdOf, splitName } from '../../core/skill/space.ts';
import type { Database, SkillRow } from './schema.ts';

const suffixLength = 8;

type Named = Pick<SkillRow, 'id' | 'name'>;

export const plainSlug = ({ name }: Named): string => toSlug(splitName(name).name);

/** With the start of its id. This one finds the skill whoever has the plain one. */
export const suffixedSlug = ({ id, name }: Named): string =>
  `${toSlug(splitName(name).name, maxSlugLength - suffixLength - 1)}-${toSlug(id, suffixLength)}`;

/**
 * A skill keeps its slug for as long as its name. The plain one goes to it if nobody has had that, if only a draft has,
 * or if it takes the place of a skill that was removed from its own space or renamed there. A draft takes over nothing.
 */
export async function claimSlug(db: Database, skill: SkillRow): Promise<string> {
  const [slug, suffixed] = [plainSlug(skill), suffixedSlug(skill)];
  const isProvisional = skill.state === 'unpublished';
  const claim = { slug, skillId: skill.id, spaceId: spaceIdOf(skill), isProvisional };
  const held = await db.slugs.get(slug);
  if (!held || held.skillId === skill.id) {
    if (!held || held.isProvisional !== isProvisional) await db.slugs.put({ ...held, ...claim });
    return slug;
  }

  const holder = await db.skills.get(held.skillId);
  const isInUse = holder?.slug === slug;
  const mayTake = held.isProvisional
    ? !(isInUse && isProvisional)
    : !isInUse && !isProvisional && held.spaceId === claim.spaceId;
  const wasPublished = (await db.skills.get(skill.id))?.state === 'published';
  if (!mayTake || (wasPublished && skill.slug === suffixed)) return suffixed;

  if (isInUse) await db.skills.put({ ...holder, slug: suffixedSlug(holder) });
  await db.slugs.put({ ...claim, passedAt: held.isProvisional && !isInUse ? undefined : Date.now() });
  return slug;
}
