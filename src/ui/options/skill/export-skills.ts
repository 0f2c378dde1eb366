import { writeArchive } from '../../../core/archive.ts';
import type { Bytes } from '../../../core/digest.ts';
import { safeFileName, uniqueNames } from '../../../core/file-name.ts';
import { saveFile } from '../../shared/save-file.ts';
import { readRevisionFiles } from '../../skill/file-content.ts';

/** One ZIP with a folder for each skill, and neither config values nor libraries. */
export async function exportSkills(skills: readonly { name: string; revisionId: string }[]): Promise<void> {
  const unique = uniqueNames();
  const files: [string, Bytes][] = [];
  for (const { name, revisionId } of skills) {
    const folder = unique(safeFileName(name));
    for (const [path, content] of await readRevisionFiles(revisionId)) {
      files.push([`${folder}/${path}`, await content.bytes()]);
    }
  }
  saveFile(`${skills.length === 1 ? skills[0]?.name : 'skills'}.zip`, await writeArchive(files));
}
