import { sha256 } from '../../../core/digest.ts';
import { HostError } from '../../../core/errors.ts';
import { limits } from '../../../core/limits.ts';
import type { PackageFile } from '../../../core/skill/model.ts';
import { spaceSource } from '../../../core/skill/space.ts';
import {
  type Artifact,
  type DiscoveryIndex,
  type IndexEntry,
  readDiscoveryIndex,
} from '../../../core/space/discovery-index.ts';
import { byteLimit, type Downloaded, download } from '../../platform/http/download.ts';
import type { NewSkillRevision } from '../../store/history.ts';
import type { SpaceRow } from '../../store/schema.ts';
import type { Caller } from '../caller.ts';
import { prepareSkill, readPackage } from '../install/prepare-skill.ts';
import { reachOf } from '../install/skill.ts';
import type { SkillDeps } from '../skills/deps.ts';

export type Address = Pick<SpaceRow, 'url' | 'header'>;

export async function fetchIndex(space: Address, signal: AbortSignal): Promise<DiscoveryIndex & { url: string }> {
  const { url, bytes } = await get(space, space.url, limits.spaceIndexBytes, signal);
  return { ...readDiscoveryIndex(space.url, bytes), url };
}

/** `base` is where the index was found. Nothing is read before its digest is known to be right. */
export async function fetchRevision(
  deps: SkillDeps,
  space: SpaceRow,
  base: string,
  type: IndexEntry['type'],
  artifact: Artifact,
  signal: AbortSignal,
): Promise<NewSkillRevision> {
  const { href } = new URL(artifact.url, base);
  const { bytes } = await get(space, href, limits.skillBytes, signal);
  if (`sha256:${await sha256(bytes)}` !== artifact.digest) {
    throw new HostError(
      'download_failed',
      `${href} does not have the digest that the index gives, so it was not used.`,
    );
  }
  const content = new Blob([bytes]);
  const files = type === 'archive' ? await unpack(deps, content) : [{ path: 'SKILL.md', content }];

  const caller: Caller = {
    kind: 'space',
    source: spaceSource(space),
    host: new URL(space.url).hostname,
    lifetime: signal,
    signal,
  };
  const read = await readPackage(deps, files);
  return prepareSkill(deps, read, reachOf(deps, caller, read.manifest.name));
}

async function unpack({ toolbox }: SkillDeps, archive: Blob): Promise<PackageFile[]> {
  const isZip = (await archive.slice(0, 2).text()) === 'PK';
  const [found, ...others] = await (isZip ? toolbox('openArchive', { archive }) : toolbox('openTarball', archive));
  if (!found || others.length > 0) throw new HostError('invalid_file', 'Its archive must hold exactly one skill.');
  if (found.problem) throw new HostError('invalid_file', found.problem);
  return found.files;
}

function get(
  { url: indexUrl, header }: Address,
  url: string,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Downloaded> {
  const isOwnOrigin = new URL(url).origin === new URL(indexUrl).origin;
  return download({
    url,
    subject: url,
    signal,
    credential: isOwnOrigin ? header : undefined,
    // Hop by hop, so that the header is left behind at a redirect to another origin.
    admit: async () => {},
    countBytes: byteLimit(maxBytes, url),
  });
}
