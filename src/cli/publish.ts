import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeArchive } from '../core/archive.ts';
import { sha256 } from '../core/digest.ts';
import { messageOf } from '../core/errors.ts';
import { openPackages } from '../core/skill/find-packages.ts';
import type { FoundPackage } from '../core/skill/model.ts';
import { entryOf, type RawFile, readPackageFiles } from '../core/skill/package-files.ts';
import { parsePackage } from '../core/skill/parse-package.ts';
import { hashFile, hashRevision } from '../core/skill/revision.ts';
import { toSlug } from '../core/skill/slug.ts';
import { type IndexEntry, indexPath } from '../core/space/discovery-index.ts';
import { type IndexFile, readIndexFile, writeIndexFile } from './index-file.ts';
import { listFiles } from './list-files.ts';
import { portableDescription, portableSkillMd } from './portable-skill-md.ts';
import { printable } from './printable.ts';
import { writeWhole } from './write-whole.ts';

interface Release {
  slug: string;
  description: string;
  files: RawFile[];
}

/** An index of the withdrawn entries, beside the real one. From it a skill that comes back gets its history. */
const withdrawnName = 'withdrawn.json';

/** Checks everything before it writes anything, and writes the index last. A skill stays until it is withdrawn. */
export async function publish(
  paths: string[],
  { out, withdraw = [] }: { out: string; withdraw?: string[] },
): Promise<void> {
  if (paths.length + withdraw.length === 0) throw new Error('Give a path to publish, or --withdraw NAME.');
  const releases = await readReleases(paths);
  const index = await readIndexFile(join(out, indexPath));
  const folder = dirname(index.path);
  const withdrawn = await readIndexFile(join(folder, withdrawnName));
  const given = new Set(releases.map(({ slug }) => slug));
  const leaving = new Set(withdraw.map((name) => findToWithdraw(index, name, given)));

  for (const release of releases) {
    const listed = index.entries.get(release.slug);
    const entry = await writeRelease(folder, release, listed ?? withdrawn.entries.get(release.slug));
    index.entries.set(release.slug, entry);
    console.log(`${listed?.digest === entry.digest ? 'unchanged' : 'published'} ${entry.url}`);
  }
  for (const entry of leaving) {
    index.entries.delete(entry.name);
    withdrawn.entries.set(entry.name, entry);
  }
  if (leaving.size > 0) await writeIndexFile(withdrawn);
  await writeIndexFile(index);
  // Without it, GitHub Pages leaves out folders that start with a dot.
  await writeFile(join(out, '.nojekyll'), '');

  for (const { name } of leaving) console.log(printable(`withdrawn ${name}`));
  const staying = [...index.entries.keys()].filter((name) => !given.has(name));
  if (paths.length > 0 && staying.length > 0)
    console.error(printable(`Not given, but still published: ${staying.join(', ')}. --withdraw NAME takes one out.`));
  console.error(`Wrote ${index.path}.`);
}

/** By its name in the index, or by the name that its own files give it. */
function findToWithdraw({ path, entries }: IndexFile, name: string, given: Set<string>): IndexEntry {
  const entry = entries.get(name) ?? entries.get(toSlug(name));
  if (!entry) {
    const known =
      entries.size > 0 ? `Published there: ${[...entries.keys()].join(', ')}.` : 'Nothing is published there.';
    throw new Error(`${path}: There is no skill "${name}" to withdraw. ${known}`);
  }
  if (given.has(entry.name))
    throw new Error(`"${entry.name}" would be both published and withdrawn. Take it out of the paths first.`);
  return entry;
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
