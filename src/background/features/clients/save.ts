import type { ClientInput, ClientOutput } from '../../../core/api/client-apis.ts';
import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import { personalSpace } from '../../../core/skill/space.ts';
import type { SkillRow } from '../../store/database.ts';
import type { NewRevision } from '../../store/skill-rows.ts';
import { readPackage, toRevision } from '../skills/install.ts';
import { type Entry, toCard } from './directory.ts';
import { gatherFiles } from './gather-files.ts';
import { assertSpace, type ClientCall, findEntry } from './resolve.ts';

type Input = ClientInput<'save_cloud_skill'>;

/** Always stores a draft first, so that a refusal to publish loses nothing. */
export async function save(call: ClientCall, input: Input): Promise<ClientOutput<'save_cloud_skill'>> {
  const { deps, directory, client, caller } = call;
  assertSpace(client, personalSpace);
  const expected = input.expected_revision_id.trim();
  const named = await findTarget(call, input);
  const baseId = named && (await baseOf(call, named, expected));
  const base = baseId ? await deps.store.getRevision(baseId) : undefined;
  const read = await readPackage(deps, await gatherFiles(call, { ...input, name: named ? '' : input.name }, base));
  const { name, description } = read.manifest;

  // An import or an entry file brings its own name.
  const target = named ?? (await deps.store.findByName(name));
  if (target && target.name !== name) throw renaming(target);
  if (!named && target) await baseOf(call, target, expected);
  if (!target && expected)
    throw new HostError('revision_mismatch', `There is no skill "${name}" to be at expected_revision_id.`);
  const revision = await toRevision(deps, caller, read, base?.files);
  const skill = await deps.store.saveDraft(target?.id, revision, caller.source);
  deps.changed();
  if (input.publish) await publish(call, skill, revision);

  const entry = (await directory.findById(skill.id)) as Entry;
  const published = !entry.skill.isDraft && entry.skill.revisionId === revision.id;
  const warnings = [...read.warnings];
  if (named && baseId !== named.revisionId && !expected)
    warnings.push(`This includes the changes of your unpublished draft ${baseId}.`);
  if (input.publish && !published) warnings.push('The user has published another revision in its place, which stays.');
  if (input.slug && input.slug !== entry.slug) warnings.push(`A slug follows from the name, so it is "${entry.slug}".`);
  return { kind: 'saved', ...toCard(entry), description, revision_id: revision.id, published, warnings };
}

async function findTarget(call: ClientCall, input: Input): Promise<SkillRow | undefined> {
  const [slug, name] = [input.slug.trim(), normalizeName(input.name)];
  const find = async (text: string): Promise<SkillRow | undefined> => (await findEntry(call, text))?.skill;
  const candidates = [await find(slug), await call.deps.store.findByName(name), await find(name)];
  const own = candidates.find((skill) => skill?.space === personalSpace);
  if (own && name && !candidates.slice(1).some((skill) => skill?.id === own.id)) throw renaming(own);
  if (own || !slug || name || input.url) return own;

  const [teams] = candidates;
  if (!teams) throw new HostError('not_found', `There is no skill "${excerpt(slug)}".`);
  assertSpace(call.client, teams.space);
  throw new HostError('forbidden', `"${teams.name}" is in a team space, which is read-only.`);
}

function renaming({ name }: SkillRow): HostError {
  return new HostError(
    'validation',
    `That skill is called "${name}", and only the user can rename it. Use this name to revise it, or give no slug to create another skill.`,
  );
}

/** A client goes on from the revision that it names, or else from its own last draft, but never from another's. */
async function baseOf({ deps, caller }: ClientCall, skill: SkillRow, expected: string): Promise<string> {
  const draftId = skill.agentDrafts?.[caller.source.id];
  const isOpen = draftId && (await deps.store.getLink(skill.id, draftId)).state !== 'archived';
  const bases = [...(isOpen ? [draftId] : []), ...(skill.isDraft ? [] : [skill.revisionId])];
  const baseId = bases.find((id) => !expected || id === expected);
  if (baseId) return baseId;
  throw bases.length === 0
    ? new HostError('revision_blocked', `"${skill.name}" is someone else's unpublished draft. Choose another name.`)
    : new HostError(
        'revision_mismatch',
        `The skill is not at expected_revision_id, but at ${bases.at(-1)}. Read it again before you save.`,
      );
}

async function publish({ deps, caller }: ClientCall, skill: SkillRow, revision: NewRevision): Promise<void> {
  if (!skill.isDraft && skill.revisionId === revision.id) return;
  await deps.approvals.requirePublish(caller, skill, revision.id);
  // The user has seen the changes against this revision, and against no other.
  const outcome = await deps.store.publish(revision, caller.source, [skill.source.id], skill.revisionId);
  if (outcome.owner)
    throw new HostError(
      'revision_mismatch',
      'The skill changed while the user was asked. Your revision is kept as a draft.',
    );
  deps.changed();
}
