import { at, HostError, messageOf, type Place } from '../../../core/errors.ts';
import { findIntegrityFault } from '../../../core/integrity.ts';
import type { SkillManifest } from '../../../core/skill/model.ts';
import { assertPackageSize } from '../../../core/skill/package-files.ts';
import { type FileEntry, type HashedFile, hashFile, libraryPath } from '../../../core/skill/revision.ts';
import { download } from '../../platform/download.ts';
import { fetchHops } from '../../platform/fetch-hops.ts';
import type { Caller } from '../caller.ts';
import type { SkillDeps } from './deps.ts';

/** Downloads every `@require` of a skill once, with no cookies and no more reach than the caller has. */
export async function downloadLibraries(
  { approvals, toolbox }: SkillDeps,
  caller: Caller,
  manifest: SkillManifest,
  ownFiles: readonly FileEntry[],
): Promise<HashedFile[]> {
  const places = new Map<string, Place>();
  for (const { path, requires } of manifest.scripts) {
    for (const { url, line } of requires) if (!places.has(url)) places.set(url, { file: path, line });
  }

  const ownSizes = ownFiles.map(({ size }) => size);
  assertPackageSize([...ownSizes, ...Array.from(places, () => 0)]);
  let totalBytes = ownSizes.reduce((sum, size) => sum + size, 0);
  const countBytes = (bytes: number): void => {
    totalBytes += bytes;
    assertPackageSize([totalBytes]);
  };

  // One failure ends the other downloads and their prompts.
  const install = new AbortController();
  const installer = { ...caller, signal: AbortSignal.any([caller.signal, install.signal]) };
  const approvedHosts = new Map<string, Promise<void>>();
  const admit = ({ hostname }: URL): Promise<void> => {
    const approval = approvedHosts.get(hostname) ?? approvals.requireDownload(installer, manifest.name, hostname);
    approvedHosts.set(hostname, approval);
    return approval;
  };

  async function downloadLibrary(url: string, place: Place): Promise<HashedFile> {
    const subject = at(place, `@require ${url}`);
    const bytes = await download(
      subject,
      (signal, pause) =>
        fetchHops(new URL(url), { credentials: 'omit', signal: AbortSignal.any([signal, installer.signal]) }, (hop) =>
          pause(admit(hop)),
        ),
      countBytes,
    );
    const fault = await findIntegrityFault(url, bytes);
    if (fault) throw new HostError('download_failed', `${subject} is refused, as ${fault}.`);
    await toolbox('checkLibrary', { path: url, text: new TextDecoder().decode(bytes) }).catch((error: unknown) => {
      if (!(error instanceof HostError) || error.code !== 'invalid_file') throw error;
      throw new HostError('download_failed', `${subject} is not a classic JavaScript file. ${messageOf(error)}`);
    });
    return hashFile(libraryPath(url), bytes);
  }

  return Promise.all(Array.from(places, ([url, place]) => downloadLibrary(url, place))).finally(() => install.abort());
}
