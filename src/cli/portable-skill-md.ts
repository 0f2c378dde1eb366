import { skillEntry } from '@modelcontextprotocol/server/ext/skills';
import { composeSkillMd } from '../core/skill/compose-skill-md.ts';

const maxDescriptionLength = 1024;

export function portableDescription({ name, description }: { name: string; description: string }): string {
  return (description || name).slice(0, maxDescriptionLength).toWellFormed();
}

/** A SKILL.md that every host takes, for the folder `slug`: the skill's `own` if that will do. */
export async function portableSkillMd(
  slug: string,
  skill: { name: string; description: string; instructions: string },
  own: string | undefined,
): Promise<string> {
  if (own !== undefined && (await skillEntry(slug, { 'SKILL.md': own }).catch(() => false))) return own;
  return composeSkillMd({ name: slug, description: portableDescription(skill), instructions: skill.instructions });
}
