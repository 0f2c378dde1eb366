import { at, type Place } from '../../../core/errors.ts';
import { bundledPath } from '../../../core/skill/bundled.ts';
import type { FileEntry, SkillManifest } from '../../../core/skill/model.ts';
import { assertPackageSize } from '../../../core/skill/package-files.ts';
import { type HashedFile, hashFile, libraryPath } from '../../../core/skill/revision.ts';
import { download } from '../../platform/http/download.ts';
import { assertIntegrity, assertJavaScript } from '../../platform/http/download-checks.ts';
import type { Caller } from '../caller.ts';
import type { SkillDeps } from './deps.ts';

/** Downloads every `@require` that is not `atHand` once, with no cookies and no more reach than the caller has. */
export async function gatherLibraries(
  { approvals, toolbox, readFile }: SkillDeps,
  caller: Caller,
  manifest: SkillManifest,
  ownFiles: readonly FileEntry[],
  atHand: readonly FileEntry[],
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
  const admit = approvals.admitDownloads(installer, manifest.name);

  async function downloadLibrary(url: string, place: Place): Promise<HashedFile> {
    const stored = atHand.find(({ path }) => path === libraryPath(url));
    if (stored) {
      countBytes(stored.size);
      return { ...stored, bytes: await readFile(stored.digest) };
    }
    const bundled = bundledPath(url);
    if (bundled) {
      const bytes = await (await fetch(`/${bundled}`)).bytes();
      countBytes(bytes.length);
      return hashFile(libraryPath(url), bytes);
    }
    const subject = at(place, `@require ${url}`);
    const { bytes } = await download({ url, subject, admit, signal: installer.signal, countBytes });
    await assertIntegrity(subject, url, bytes);
    await assertJavaScript(toolbox, subject, bytes);
    return hashFile(libraryPath(url), bytes);
  }

  return Promise.all(Array.from(places, ([url, place]) => downloadLibrary(url, place))).finally(() => install.abort());
}
