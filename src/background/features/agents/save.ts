import type { AgentInput, AgentOutput } from '../../../core/api/agent-apis.ts';
import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import { personalSpace } from '../../../core/skill/space.ts';
import type { SkillRow } from '../../store/database.ts';
import type { NewRevision } from '../../store/skill-rows.ts';
import { readPackage, toRevision } from '../skills/install.ts';
import { type Entry, toCard } from './directory.ts';
import { gatherFiles } from './gather-files.ts';
import { type AgentCall, assertSpace, findEntry } from './resolve.ts';

type Input = AgentInput<'save_cloud_skill'>;

/** Always stores a draft first, so that a refusal to publish loses nothing. */
export async function save(call: AgentCall, input: Input): Promise<AgentOutput<'save_cloud_skill'>> {
  const { deps, directory, agent, caller } = call;
  assertSpace(agent, personalSpace);
  const named = await findTarget(call, input);
  const baseId = named && (await baseOf(call, named));
  const base = baseId ? (await deps.store.getRevision(baseId)).files : [];
  const read = await readPackage(deps, await gatherFiles(call, input, base));
  const { name, description } = read.manifest;

  const target = named ?? (await deps.store.findByName(name));
  if (target && target.name !== name) {
    throw new HostError(
      'validation',
      `That skill is called "${target.name}", and only the user can rename it. Leave name out, or slug for a new skill.`,
    );
  }
  assertExpected(target, baseId, input.expected_revision_id.trim());
  const revision = await toRevision(deps, caller, read, base);
  const skill = await deps.store.saveDraft(target?.id, revision, caller.source);
  deps.changed();
  if (input.publish) await publish(call, skill, revision);

  const entry = (await directory.findById(skill.id)) as Entry;
  const published = !entry.skill.isDraft && entry.skill.revisionId === revision.id;
  const warnings = [...read.warnings];
  if (input.publish && !published) warnings.push('The user has published another revision in its place, which stays.');
  if (input.slug && input.slug !== entry.slug) warnings.push(`A slug follows from the name, so it is "${entry.slug}".`);
  return { kind: 'saved', ...toCard(entry), description, revision_id: revision.id, published, warnings };
}

async function findTarget(call: AgentCall, { slug, name, url }: Input): Promise<SkillRow | undefined> {
  const bySlug = slug.trim() ? (await findEntry(call, slug.trim()))?.skill : undefined;
  if (slug.trim() && !bySlug && !name && !url)
    throw new HostError('not_found', `There is no skill "${excerpt(slug)}".`);
  const skill = bySlug ?? (await call.deps.store.findByName(normalizeName(name)));
  if (!skill || skill.space === personalSpace) return skill;
  throw new HostError('forbidden', `"${skill.name}" is in a team space, which is read-only.`);
}

/** An agent goes on from its own draft, but never from another's. */
async function baseOf({ deps, caller }: AgentCall, skill: SkillRow): Promise<string> {
  const [latest] = (await deps.store.listLinks(skill.id)).filter(
    ({ state, source }) => state === 'published' || (state === 'draft' && source.id === caller.source.id),
  );
  if (latest) return latest.state === 'draft' ? latest.revisionId : skill.revisionId;
  throw new HostError('revision_blocked', `"${skill.name}" is someone else's unpublished draft. Choose another name.`);
}

function assertExpected(skill: SkillRow | undefined, baseId: string | undefined, expected: string): void {
  if (!expected || expected === skill?.revisionId || expected === baseId) return;
  const now = skill ? `Its revision is now ${skill.revisionId}` : 'It does not exist';
  throw new HostError(
    'revision_mismatch',
    `The skill is not at expected_revision_id. ${now}. Read it again before you save.`,
  );
}

async function publish({ deps, caller }: AgentCall, skill: SkillRow, revision: NewRevision): Promise<void> {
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
