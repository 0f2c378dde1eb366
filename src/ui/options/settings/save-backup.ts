import { writeArchiveTo } from '../../../core/archive.ts';
import type { Backup } from '../../../core/backup/index-format.ts';
import { toBackupFiles } from '../../../core/backup/write-backup.ts';
import { HostError } from '../../../core/errors.ts';
import { call } from '../../shared/background.ts';
import { t } from '../../shared/messages.ts';
import { saveFile } from '../../shared/save-file.ts';
import { withScratchFile } from './scratch-files.ts';
import { listWorkspace } from './workspace-files.ts';

/** Loaded when first needed, as it brings the ZIP library. The ZIP is written to disk piece by piece. */
export async function saveBackup({
  withSecrets,
  withWorkspace,
}: {
  withSecrets: boolean;
  withWorkspace: boolean;
}): Promise<void> {
  const backup: Backup = JSON.parse(await (await call('backup.readIndex', { withSecrets })).text());
  const files = toBackupFiles({
    backup,
    readFile: async (digest) => (await call('files.read', { digests: [digest] }))[0] as Blob,
    readValues: (id) => call('backup.readValues', { id }),
    workspace: withWorkspace ? readWorkspace() : [],
  });
  const archive = await withScratchFile((sink) => writeArchiveTo(sink, files)).catch((error: unknown) => {
    throw error instanceof HostError && error.code === 'not_found' ? new Error(t('exportOutdated')) : error;
  });
  saveFile(`skillmonkey-${new Date().toISOString().slice(0, 10)}.zip`, archive);
}

async function* readWorkspace(): AsyncGenerator<[string, Blob]> {
  for (const path of await listWorkspace())
    yield [path, (await call('opfs.read', { path, format: 'blob' })).data as Blob];
}
