import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeArchive } from '../core/archive.ts';
import { type Bytes, sha256 } from '../core/digest.ts';
import { messageOf } from '../core/errors.ts';
import { openPackages } from '../core/skill/find-packages.ts';
import type { FoundPackage } from '../core/skill/model.ts';
import { entryOf, type RawFile, readPackageFiles } from '../core/skill/package-files.ts';
import { parsePackage } from '../core/skill/parse-package.ts';
import { hashFile, hashRevision } from '../core/skill/revision.ts';
import { toSlug } from '../core/skill/slug.ts';
import {
  type DiscoveryIndex,
  type IndexEntry,
  indexPath,
  indexSchemaUrl,
  readDiscoveryIndex,
} from '../core/space/discovery-index.ts';
import { listFiles } from './list-files.ts';
import { portableDescription, portableSkillMd } from './portable-skill-md.ts';
import { printable } from './printable.ts';

interface Release {
  slug: string;
  description: string;
  files: RawFile[];
}

/** Reads every skill before it writes anything, and the index last. Skills that were published before stay. */
export async function publish(paths: string[], { out }: { out: string }): Promise<void> {
  const releases = await readReleases(paths);
  const indexFile = join(out, indexPath);
  const { entries, unread, otherFields, problems }: DiscoveryIndex = existsSync(indexFile)
    ? readDiscoveryIndex(indexFile, await readFile(indexFile))
    : { entries: [], unread: [], otherFields: {}, problems: [] };
  if (problems.length > 0)
    throw new Error(`${indexFile}: ${problems[0]} Repair it first, or its history would be lost.`);

  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  for (const release of releases) {
    const previous = byName.get(release.slug);
    const entry = await writeRelease(dirname(indexFile), release, previous);
    byName.set(release.slug, entry);
    console.log(`${previous?.digest === entry.digest ? 'unchanged' : 'published'} ${entry.url}`);
  }
  const skills = [...[...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), ...unread];
  await writeWhole(indexFile, `${JSON.stringify({ $schema: indexSchemaUrl, ...otherFields, skills }, undefined, 2)}\n`);
  // Without it, GitHub Pages leaves out folders that start with a dot.
  await writeFile(join(out, '.nojekyll'), '');
  console.error(`Wrote ${indexFile}.`);
}

async function readReleases(paths: string[]): Promise<Release[]> {
  const releases = new Map<string, Release>();
  for (const path of paths) {
    let place = path;
    try {
      for (const found of await openPackages((await listFiles(path)).files)) {
        place = found.folder || path;
        const release = await readRelease(found);
        if (releases.has(release.slug))
          throw new Error(`Another skill would be published as "${release.slug}" too. Rename one.`);
        releases.set(release.slug, release);
      }
    } catch (cause) {
      throw new Error(`${place}: ${messageOf(cause)}`, { cause });
    }
  }
  return [...releases.values()];
}

async function readRelease(found: FoundPackage): Promise<Release> {
  if (found.problem) throw new Error(found.problem);
  const files = await readPackageFiles(found.files);
  const { manifest, warnings } = parsePackage({ files });
  const slug = toSlug(manifest.name);
  const hasCatMd = entryOf(files)?.path === 'SKILL.cat.md';
  if (slug !== manifest.name && !hasCatMd) warnings.push(`Other hosts may refuse it, as its name is not "${slug}".`);
  for (const warning of [...found.warnings, ...warnings])
    console.error(printable(`${found.folder}: warning: ${warning}`));

  // Other hosts look for a SKILL.md. Ours goes on reading the SKILL.cat.md beside it.
  if (!files.some(({ path }) => path === 'SKILL.md')) {
    const text = await portableSkillMd(
      hasCatMd ? slug : manifest.name,
      { ...manifest, instructions: manifest.prompt },
      undefined,
    );
    files.push({ path: 'SKILL.md', bytes: new TextEncoder().encode(text) });
  }
  return { slug, description: portableDescription(manifest), files };
}

/** An archive is named after its files, and never written again. */
async function writeRelease(
  folder: string,
  { slug, description, files }: Release,
  previous?: IndexEntry,
): Promise<IndexEntry> {
  const contentId = await hashRevision(await Promise.all(files.map(({ path, bytes }) => hashFile(path, bytes))));
  const url = `${slug}/${contentId.slice(0, 16)}.zip`;
  const file = join(folder, url);
  if (!existsSync(file)) {
    const archive = await writeArchive(files.map(({ path, bytes }) => [path, bytes]));
    await writeWhole(file, new Uint8Array(await archive.arrayBuffer()));
  }
  const earlier =
    previous?.type === 'archive' ? [...previous.history, { url: previous.url, digest: previous.digest }] : [];
  const digest = `sha256:${await sha256(await readFile(file))}`;
  return {
    name: slug,
    type: 'archive',
    description,
    url,
    digest,
    history: earlier.filter((other) => other.url !== url),
  };
}

async function writeWhole(file: string, content: Bytes | string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(`${file}.part`, content);
  await rename(`${file}.part`, file);
}
