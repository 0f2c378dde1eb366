import type { SkillRecord } from '../../../core/skill/model.ts';
import { assertPackageSize, type PackageParts, toPackageFiles } from '../../../core/skill/package-files.ts';
import { hashFile, hashRevision } from '../../../core/skill/revision.ts';
import { compareSkillVersions } from '../../../core/skill/version.ts';
import type { Caller } from '../caller.ts';
import { toRecord } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';
import { downloadLibraries } from './libraries.ts';
import { withTakeover } from './takeover.ts';

/** Parses, checks and downloads first, then commits in one transaction: a refusal changes nothing. */
export async function installSkill(deps: SkillDeps, caller: Caller, parts: PackageParts): Promise<SkillRecord> {
  const textFiles = toPackageFiles(parts);
  const { manifest, warnings } = await deps.toolbox('parsePackage', textFiles);
  // A script that installs a skill is about to call it.
  if (manifest.scripts.length > 0) deps.runs.warmUp();

  const ownFiles = await Promise.all(textFiles.map(({ path, text }) => hashFile(path, new TextEncoder().encode(text))));
  assertPackageSize(ownFiles.map(({ size }) => size));
  const files = [...ownFiles, ...(await downloadLibraries(deps, caller, manifest, ownFiles))];
  const revision = { id: await hashRevision(files), files, manifest };

  const installedVersion = (await deps.store.findByName(manifest.name))?.listing.version;
  if (compareSkillVersions(manifest.version, installedVersion) === -1) {
    warnings.push(`Version ${manifest.version} replaces the newer ${installedVersion}.`);
  }

  const source = { kind: caller.kind, id: caller.id, name: caller.name };
  const skill = await withTakeover(deps, caller, 'replace', manifest.name, (ownerIds) =>
    deps.store.publish(revision, source, ownerIds),
  );
  for (const warning of warnings) caller.log({ level: 'warn', text: `[${manifest.name}] ${warning}` });
  return toRecord(skill, manifest);
}
