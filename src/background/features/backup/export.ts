import { type Backup, backupFormat } from '../../../core/backup/model.ts';
import type { BackupStore } from '../../store/backup-store.ts';
import type { SettingStore } from '../../store/setting-store.ts';

export interface Export {
  backup: Backup;
  files: { digest: string; size: number }[];
  contents: Blob;
}

export async function exportAll(backups: BackupStore, settings: SettingStore, withSecrets: boolean): Promise<Export> {
  const [{ userscripts, skills, files }, { approvesTools: _, ...preferences }] = await Promise.all([
    backups.snapshot(),
    settings.getPreferences(),
  ]);
  return {
    backup: {
      format: backupFormat,
      preferences,
      userscripts,
      skills: withSecrets ? skills : skills.map((skill) => ({ ...skill, secrets: {} })),
    },
    files: Array.from(files, ([digest, { length }]) => ({ digest, size: length })),
    contents: new Blob([...files.values()]),
  };
}
