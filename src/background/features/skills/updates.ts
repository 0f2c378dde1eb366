import pLimit from 'p-limit';
import type { SkillUpdate } from '../../../core/api/skill-page-apis.ts';
import { HostError, messageOf } from '../../../core/errors.ts';
import { hashRevision } from '../../../core/skill/revision.ts';
import { compareSkillVersions } from '../../../core/skill/version.ts';
import type { SkillRow } from '../../store/database.ts';
import type { SkillDeps } from './deps.ts';
import { downloadPackages } from './download.ts';
import { readContents, readPackage } from './install.ts';

const parallelChecks = 3;

interface Remote {
  version: string | undefined;
  /** A hash of its files, without libraries. */
  contentId: string;
}

/** Marks the skills whose address has something newer. Installing it is left to the user, who sees the changes first. */
export async function checkSkillUpdates(deps: SkillDeps, skills: readonly SkillRow[]): Promise<SkillUpdate[]> {
  // The skills of one collection share a download.
  const byAddress = Map.groupBy(
    skills.filter(({ source }) => source.kind === 'url'),
    ({ source }) => source.name,
  );
  const results = await pLimit(parallelChecks).map(byAddress, ([url, own]) => {
    const remote = readRemote(deps, url);
    return Promise.all(
      own.map(async (skill): Promise<SkillUpdate> => {
        const outcome = await remote
          .then((found) => check(deps, skill, found))
          .catch((error: unknown) => ({ outcome: 'failed' as const, detail: messageOf(error) }));
        return { id: skill.id, name: skill.name, ...outcome };
      }),
    );
  });
  if (byAddress.size > 0) deps.changed();
  return results.flat();
}

async function readRemote(deps: SkillDeps, url: string): Promise<{ byName: Map<string, Remote>; problem?: string }> {
  const byName = new Map<string, Remote>();
  let problem: string | undefined;
  for (const found of await downloadPackages(deps, url)) {
    try {
      const { manifest, files } = await readPackage(deps, found.files);
      byName.set(manifest.name, { version: manifest.version, contentId: await hashRevision(files) });
    } catch (error) {
      problem ??= found.problem ?? messageOf(error);
    }
  }
  return { byName, problem };
}

async function check(
  deps: SkillDeps,
  skill: SkillRow,
  { byName, problem }: Awaited<ReturnType<typeof readRemote>>,
): Promise<Pick<SkillUpdate, 'outcome' | 'detail'>> {
  // Against what the address last gave, so that the user's own edit or rollback is no reason for an update.
  const { manifest, files } = await readContents(deps, skill.deliveredId ?? skill.revisionId);
  const remote = byName.get(manifest.name);
  if (!remote)
    throw new HostError('not_found', problem ?? `Its address no longer has a skill called "${manifest.name}".`);

  const order = compareSkillVersions(remote.version, manifest.version);
  const isNewer = order === undefined ? remote.contentId !== (await hashRevision(files)) : order > 0;
  const offeredVersion = isNewer ? (remote.version ?? '') : undefined;
  await deps.store.update([skill.id], ({ revisionId }) => (revisionId === skill.revisionId ? { offeredVersion } : {}));
  return { outcome: isNewer ? 'offered' : 'current', detail: offeredVersion ?? '' };
}
