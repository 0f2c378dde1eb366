import type { ImportedSkill } from '../../../core/backup/model.ts';
import { HostError } from '../../../core/errors.ts';
import { assertPackageSize } from '../../../core/skill/package-files.ts';
import { hashFile, hashRevision } from '../../../core/skill/revision.ts';
import type { BackupStore, ImportedRevision } from '../../store/backup-store.ts';
import type { SkillDeps } from '../skills/deps.ts';

/** Each revision is read and hashed anew: a backup is believed no more than any other file. */
export async function importSkill(
  { toolbox, changed }: SkillDeps,
  backups: BackupStore,
  { revisions: given, ...skill }: ImportedSkill,
): Promise<void> {
  const revisions: ImportedRevision[] = [];
  for (const { files: contents, ...link } of given) {
    assertPackageSize(contents.map(({ content }) => content.size));
    const files = await Promise.all(contents.map(async ({ path, content }) => hashFile(path, await content.bytes())));
    const { manifest } = await toolbox(
      'parsePackage',
      files.map(({ path, bytes }) => ({ path, text: new TextDecoder().decode(bytes) })),
    );
    revisions.push({ ...link, id: await hashRevision(files), files, manifest });
  }

  const current = revisions.find(({ id }) => id === skill.revisionId);
  if (!current)
    throw new HostError('invalid_file', 'The files of its current revision are missing or have been changed.');
  await backups.importSkill(skill, revisions, current);
  changed();
}
