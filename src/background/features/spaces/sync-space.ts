import pLimit from 'p-limit';
import { HostError, messageOf } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { qualifiedName, spaceSource } from '../../../core/skill/space.ts';
import type { DiscoveryIndex, IndexEntry } from '../../../core/space/discovery-index.ts';
import type { NewSkillRevision } from '../../store/history.ts';
import type { SpaceRow } from '../../store/schema.ts';
import { asSeen } from '../install/review.ts';
import type { SkillDeps } from '../skills/deps.ts';
import { fetchRevision } from './fetch-space.ts';

const parallelSkills = 4;
const mostHistory = 50;
const mostProblems = 20;

export type Index = DiscoveryIndex & { url: string };

/** Current revisions by their digests, each downloaded or failed. */
export type Downloads = ReadonlyMap<string, Promise<NewSkillRevision>>;

/** Downloads the skills that have changed, and stores nothing. */
export async function downloadChanges(
  deps: SkillDeps,
  space: SpaceRow,
  index: Index,
  signal: AbortSignal,
): Promise<Downloads> {
  const limit = pLimit(parallelSkills);
  const downloads = new Map(
    index.entries
      .filter(({ name, digest }) => space.fetched.get(name)?.digests.at(-1) !== digest)
      .map((entry) => [entry.digest, limit(fetchRevision, deps, space, index.url, entry.type, entry, signal)]),
  );
  await Promise.allSettled(downloads.values());
  signal.throwIfAborted();
  return downloads;
}

/** Brings a space's skills in line with its index. A skill that fails stays as it was. */
export async function syncSpace(
  deps: SkillDeps,
  space: SpaceRow,
  index: Index,
  signal: AbortSignal,
  downloads?: Downloads,
): Promise<Pick<SpaceRow, 'fetched' | 'problems'>> {
  const source = spaceSource(space);
  const installed = new Set((await deps.store.listFrom(space.id)).map(({ id }) => id));
  const fetched = new Map([...space.fetched].filter(([, { skillId }]) => installed.has(skillId)));
  const problems = [...index.problems];

  async function syncSkill({ name, type, history, ...current }: IndexEntry): Promise<void> {
    let held = fetched.get(name);
    if (held?.digests.at(-1) !== current.digest) {
      const revision = await (downloads?.get(current.digest) ??
        fetchRevision(deps, space, index.url, type, current, signal));
      const namesake = await deps.store.findByName(qualifiedName(source, revision.manifest.name));
      const isAnothers =
        namesake &&
        index.entries.some((other) => other.name !== name && fetched.get(other.name)?.skillId === namesake.id);
      if (isAnothers) throw new HostError('invalid_file', `Another skill is called "${revision.manifest.name}" too.`);
      signal.throwIfAborted();
      const { id: skillId } = await deps.store.commit({ revision, by: source, replaces: asSeen(namesake) });
      held = { skillId, digests: [...(held?.skillId === skillId ? held.digests : []), current.digest] };
      fetched.set(name, held);
    }
    // So that a revision that a teammate pinned works here too.
    const { skillId, digests } = held;
    for (const earlier of history
      .slice(-mostHistory)
      .filter(({ digest }) => !digests.includes(digest))
      .reverse()) {
      await deps.store.addEarlier(skillId, await fetchRevision(deps, space, index.url, type, earlier, signal), source);
      digests.unshift(earlier.digest);
    }
  }

  await pLimit(parallelSkills).map(index.entries, (entry) =>
    syncSkill(entry).catch((error: unknown) => problems.push(`${excerpt(entry.name)}: ${messageOf(error)}`)),
  );

  signal.throwIfAborted();

  // Only a faultless index can say that a skill is gone.
  if (problems.length === 0) {
    const listed = new Set(index.entries.map(({ name }) => name));
    for (const name of fetched.keys()) if (!listed.has(name)) fetched.delete(name);
    for (const { skillId } of fetched.values()) installed.delete(skillId);
    if (installed.size > 0) await deps.store.moveToTrash([...installed]);
  }
  return { fetched, problems: problems.slice(0, mostProblems) };
}
