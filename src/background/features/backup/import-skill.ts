import type { ImportedSkill } from '../../../core/backup/model.ts';
import { HostError } from '../../../core/errors.ts';
import { readPackageFiles } from '../../../core/skill/package-files.ts';
import { hashFile, hashRevision, withoutLibraries } from '../../../core/skill/revision.ts';
import type { BackupStore, ImportedRevision } from '../../store/backup-store.ts';
import type { SkillDeps } from '../skills/deps.ts';
import { assertJson } from '../values/values.ts';

/** Each revision is read and hashed anew: a backup is believed no more than any other file. */
export async function importSkill(
  { toolbox, changed }: SkillDeps,
  backups: BackupStore,
  { revisions: given, ...skill }: ImportedSkill,
): Promise<void> {
  assertJson(skill.stored);
  if (skill.source.kind === 'space')
    throw new HostError('invalid_file', 'A backup cannot bring the skills of a team space.');
  const revisions: ImportedRevision[] = [];
  for (const { files: contents, ...link } of given) {
    const files = await Promise.all((await readPackageFiles(contents)).map(({ path, bytes }) => hashFile(path, bytes)));
    const { manifest } = await toolbox('parsePackage', { files: withoutLibraries(files) });
    revisions.push({ ...link, id: await hashRevision(files), files, manifest });
  }

  const current = revisions.find(({ id }) => id === skill.revisionId);
  if (!current)
    throw new HostError('invalid_file', 'The files of its current revision are missing or have been changed.');
  await backups.importSkill(skill, revisions, current);
  changed();
}
