import type { ClientInput, ClientOutput } from '../../../core/api/client-apis.ts';
import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import { personalSpace } from '../../../core/skill/space.ts';
import type { NewSkillRevision } from '../../store/history.ts';
import type { SkillRow } from '../../store/schema.ts';
import { plainSlug } from '../../store/slugs.ts';
import { prepareSkill, readPackage } from '../install/prepare-skill.ts';
import { asSeen } from '../install/review.ts';
import { reachOf } from '../install/skill.ts';
import { toCard } from './directory.ts';
import { gatherFiles } from './gather-files.ts';
import { assertSpace, assertSpaceOf, type ClientCall, findSkill } from './resolve.ts';

type Input = ClientInput<'save_cloud_skill'>;

/** Always stores a draft first, so that a refusal to publish loses nothing. */
export async function save(call: ClientCall, input: Input): Promise<ClientOutput<'save_cloud_skill'>> {
  const { deps, client, caller } = call;
  assertSpace(client, personalSpace);
  const expected = input.expected_revision_id.trim();
  const named = await findTarget(call, input);
  const baseId = named && baseOf(call, named, expected);
  const base = baseId ? await deps.history.getSkillRevision(baseId) : undefined;
  const read = await readPackage(deps, await gatherFiles(call, { ...input, name: named ? '' : input.name }, base));
  const { name, description } = read.manifest;

  // An import or an entry file brings its own name.
  const target = named ?? (await deps.store.findByName(name));
  if (target && target.name !== name) throw renaming(target);
  if (!target && expected)
    throw new HostError('revision_mismatch', `There is no skill "${name}" to be at expected_revision_id.`);
  const editedId = baseId ?? (target && baseOf(call, target, expected));
  const revision = await prepareSkill(deps, read, reachOf(deps, caller, name), base?.files);
  const saved = await deps.drafts.save({ id: target?.id, revision, by: caller.source, editedId });
  const skill = input.publish ? await publish(call, saved, revision) : saved;

  const published = skill.state === 'published' && skill.revisionId === revision.id;
  const warnings = [...read.warnings];
  if (named && baseId !== named.revisionId && !expected)
    warnings.push(`This includes the changes of your unpublished draft ${baseId}.`);
  if (input.publish && !published) warnings.push('The user has published another revision in its place, which stays.');
  if (input.slug && input.slug !== skill.slug) warnings.push(`A slug follows from the name, so it is "${skill.slug}".`);
  else if (named) warnings.push(...(await call.directory.warningsAbout(input.slug)));
  return { kind: 'saved', ...toCard(skill), description, revision_id: revision.id, published, warnings };
}

async function findTarget(call: ClientCall, input: Input): Promise<SkillRow | undefined> {
  const [slug, name] = [input.slug.trim(), normalizeName(input.name)];
  const byOwnSlug = await findSkill(call, name);
  const candidates = [
    await findSkill(call, slug),
    await call.deps.store.findByName(name),
    // The name that a skill had before the user renamed it is free for a new one.
    byOwnSlug && [plainSlug(byOwnSlug), byOwnSlug.slug].includes(name.toLowerCase()) ? byOwnSlug : undefined,
  ];
  const own = candidates.find((skill) => skill && skill.source.kind !== 'space');
  if (own && name && !candidates.slice(1).some((skill) => skill?.id === own.id)) throw renaming(own);
  if (own || !slug || name || input.url) return own;

  const [teams] = candidates;
  if (!teams) throw new HostError('not_found', `There is no skill "${excerpt(slug)}".`);
  assertSpaceOf(call.client, teams);
  throw new HostError('forbidden', `"${teams.name}" is in a team space, which is read-only.`);
}

function renaming({ name }: SkillRow): HostError {
  return new HostError(
    'validation',
    `That skill is called "${name}", and only the user can rename it. Use this name to revise it, or give no slug to create another skill.`,
  );
}

/** A client goes on from the revision that it names, or else from its own draft since the last publication, but never from another's. */
function baseOf({ caller }: ClientCall, skill: SkillRow, expected: string): string {
  const currentId = skill.state === 'published' ? skill.revisionId : undefined;
  const draft = skill.drafts.find(({ writer, baseId }) => writer.id === caller.source.id && baseId === currentId);
  const bases = [draft?.revisionId, currentId].filter((id) => id !== undefined);
  const baseId = bases.find((id) => !expected || id === expected);
  if (baseId) return baseId;
  throw bases.length === 0
    ? new HostError('revision_blocked', `"${skill.name}" is someone else's unpublished draft. Choose another name.`)
    : new HostError(
        'revision_mismatch',
        `The skill is not at expected_revision_id, but at ${bases.at(-1)}. Read it again before you save.`,
      );
}

async function publish({ deps, caller }: ClientCall, skill: SkillRow, revision: NewSkillRevision): Promise<SkillRow> {
  if (skill.state === 'published' && skill.revisionId === revision.id) return skill;
  await deps.approvals.requirePublish(caller, skill, revision.id);
  // A later save of the client's takes this draft away, and with it the diff that the user was to see.
  if ((await deps.history.listHolding(revision.id)).length === 0)
    throw new HostError(
      'revision_mismatch',
      'You saved another draft while the user was asked, so this one was not published.',
    );
  return deps.store.commit({ revision, by: caller.source, replaces: asSeen(skill) }).catch((error: unknown) => {
    throw error instanceof HostError && error.code === 'revision_mismatch'
      ? new HostError(error.code, 'The skill changed while the user was asked. Your revision is kept as a draft.')
      : error;
  });
}
