import type { SkillContents, SkillPreview } from '../../../core/api/skill-page-apis.ts';
import { HostError } from '../../../core/errors.ts';
import type { FileEntry, PackageFile, SkillManifest, SkillRecord, Source } from '../../../core/skill/model.ts';
import {
  assertPackageSize,
  assertUniquePaths,
  type PackageParts,
  type RawFile,
  readPackageFiles,
  toPackageFiles,
  toSafePath,
} from '../../../core/skill/package-files.ts';
import { type HashedFile, hashFile, hashRevision, withoutLibraries } from '../../../core/skill/revision.ts';
import { compareSkillVersions } from '../../../core/skill/version.ts';
import type { SkillRow } from '../../store/database.ts';
import type { NewRevision } from '../../store/skill-rows.ts';
import { type Caller, logTo } from '../caller.ts';
import { toListed, toRecord } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';
import { gatherLibraries } from './libraries.ts';
import { actorOf, withTakeover } from './takeover.ts';

/** Every install parses, checks and downloads first, then commits in one transaction: a refusal changes nothing. */

interface ReadPackage {
  files: HashedFile[];
  manifest: SkillManifest;
  warnings: string[];
}

export async function installAsCaller(deps: SkillDeps, caller: Caller, parts: PackageParts): Promise<SkillRecord> {
  const read = await parse(deps, toPackageFiles(parts), true);
  const { manifest } = read;
  // A script that installs a skill is about to call it.
  if (manifest.scripts.length > 0) deps.runs.warmUp();
  const revision = await toRevision(deps, caller, read);
  const warnings = [...read.warnings, ...warnOfDowngrade(manifest, await deps.store.findByName(manifest.name))];

  const skill = await withTakeover(deps, caller, 'replace', manifest.name, (ownerIds) =>
    deps.store.publish(revision, actorOf(caller), ownerIds),
  );
  const isPublished = skill.revisionId === revision.id;
  if (!isPublished) warnings.push('The user has published another revision, which stays.');
  for (const warning of warnings) logTo(caller, { level: 'warn', text: `[${manifest.name}] ${warning}` });
  return toRecord(skill, isPublished ? manifest : (await deps.store.getRevision(skill.revisionId)).manifest);
}

export async function previewPackage(deps: SkillDeps, given: PackageFile[]): Promise<SkillPreview> {
  const { files, manifest, warnings } = await readPackage(deps, given);
  const skill = await deps.store.findByName(manifest.name);
  return {
    manifest,
    files: files.map(({ path, digest, size }) => ({ path, digest, size })),
    warnings: [...warnings, ...warnOfDowngrade(manifest, skill)],
    installed: skill && {
      ...(await readContents(deps, skill.revisionId)),
      skill: toListed(skill),
      holdsSecrets: Object.keys(skill.secrets).length > 0,
    },
  };
}

export async function installAsUser(
  deps: SkillDeps,
  user: Caller,
  { files, source, replaces }: { files: PackageFile[]; source: Source; replaces?: string },
): Promise<SkillRow> {
  const revision = await toRevision(deps, user, await readPackage(deps, files));
  const outcome = await deps.store.publish(revision, source, [source.id, replaces ?? source.id]);
  if (outcome.owner) {
    const { name } = revision.manifest;
    throw new HostError('interrupted', `Another skill called "${name}" has just been installed. Open this one again.`);
  }
  deps.changed();
  return outcome.result;
}

/** The libraries of the revision that was edited are kept, so that saving needs no network. */
export async function saveDraft(
  deps: SkillDeps,
  user: Caller,
  { id, files }: { id?: string; files: PackageFile[] },
): Promise<{ id: string; revisionId: string }> {
  const skill = id === undefined ? undefined : await deps.store.get(id);
  const edited = skill && (await deps.store.getRevision(skill.draftId ?? skill.revisionId));
  const revision = await toRevision(deps, user, await readPackage(deps, files), edited?.files);
  const saved = await deps.store.saveDraft(id, revision);
  deps.changed();
  return { id: saved.id, revisionId: revision.id };
}

export async function readContents({ store }: SkillDeps, revisionId: string): Promise<SkillContents> {
  const { manifest, files } = await store.getRevision(revisionId);
  return { manifest, files: withoutLibraries(files) };
}

export async function readPackage(deps: SkillDeps, given: PackageFile[]): Promise<ReadPackage> {
  const files = given.map((file) => ({ ...file, path: toSafePath(file.path) }));
  assertUniquePaths(files);
  return parse(deps, await readPackageFiles(files), false);
}

async function parse({ toolbox }: SkillDeps, raw: RawFile[], isStrict: boolean): Promise<ReadPackage> {
  assertPackageSize(raw.map(({ bytes }) => bytes.length));
  const parsed = await toolbox('parsePackage', { files: raw, isStrict });
  return { ...parsed, files: await Promise.all(raw.map(({ path, bytes }) => hashFile(path, bytes))) };
}

export async function toRevision(
  deps: SkillDeps,
  caller: Caller,
  { files: own, manifest }: ReadPackage,
  atHand: FileEntry[] = [],
): Promise<NewRevision> {
  const files = [...own, ...(await gatherLibraries(deps, caller, manifest, own, atHand))];
  return { id: await hashRevision(files), files, manifest };
}

function warnOfDowngrade({ version }: SkillManifest, installed: SkillRow | undefined): string[] {
  const newer = installed?.listing.version;
  return compareSkillVersions(version, newer) === -1 ? [`Version ${version} replaces the newer ${newer}.`] : [];
}
