import type { McpClient } from '../../../core/client/model.ts';
import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import type { Caller } from '../caller.ts';
import type { SkillDeps } from '../skills/deps.ts';
import { skillDisabled } from '../skills/manage.ts';
import type { Directory, Entry } from './directory.ts';

/** One call of a client. */
export interface ClientCall {
  deps: SkillDeps;
  directory: Directory;
  client: McpClient;
  caller: Caller;
}

export function isDiscoverable({ spaces }: McpClient, { skill }: Entry): boolean {
  return skill.enabled && !skill.isDraft && spaces.includes(skill.space);
}

export function assertSpace({ spaces }: McpClient, space: string): void {
  if (spaces.includes(space)) return;
  throw new HostError(
    'forbidden',
    `This key has no access to the space "${space}". The user can create one that has, under Agents in Skillmonkey's options.`,
  );
}

/** A model may well give the name in place of the slug. */
export async function findEntry({ deps, directory }: ClientCall, slug: string): Promise<Entry | undefined> {
  const entry = await directory.findBySlug(slug.toLowerCase());
  return entry ?? directory.findById((await deps.store.findByName(normalizeName(slug)))?.id ?? '');
}

/** The skill and the published revision that a call means. */
export async function resolve(
  call: ClientCall,
  given: { skill_id: string; slug: string; revision_id: string },
): Promise<Entry & { revisionId: string; warnings: string[] }> {
  const [id, slug, pin] = [given.skill_id.trim(), given.slug.trim(), given.revision_id.trim()];
  if (!id && !slug) throw new HostError('validation', 'Give the slug or skill_id of a skill. A query finds them.');
  const entry = await (id ? call.directory.findById(id) : findEntry(call, slug));
  if (!entry)
    throw new HostError('not_found', `There is no skill "${excerpt(id || slug)}". Search for it with a query.`);
  const { skill } = entry;
  assertSpace(call.client, skill.space);
  if (id && slug && (await findEntry(call, slug))?.skill.id !== id) {
    throw new HostError('validation', `slug and skill_id do not name the same skill. That id is "${entry.slug}".`);
  }

  const revisionId = pin || skill.revisionId;
  if (skill.isDraft || revisionId !== skill.revisionId) await assertPublished(call, entry, revisionId);
  if (!skill.enabled) throw skillDisabled(skill.name);
  const warnings = revisionId === skill.revisionId ? [] : [`A newer revision is published: ${skill.revisionId}.`];
  return { ...entry, revisionId, warnings };
}

async function assertPublished({ deps }: ClientCall, { skill, slug }: Entry, revisionId: string): Promise<void> {
  const links = await deps.store.listLinksTo(revisionId);
  const own = links.find(({ skillId }) => skillId === skill.id);
  if (own?.state === 'published') return;
  if (own) {
    const state = own.state === 'draft' ? 'a draft, which the user has not published' : 'archived';
    throw new HostError('revision_blocked', `That revision of "${slug}" is ${state}.`);
  }
  const remedy = 'Leave revision_id out to get its current revision.';
  throw links.length > 0
    ? new HostError('revision_mismatch', `That revision belongs to another skill than "${slug}". ${remedy}`)
    : new HostError('not_found', `"${slug}" has no revision "${excerpt(revisionId, 64)}". ${remedy}`);
}
