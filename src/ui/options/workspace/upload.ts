import { call } from '../../shared/background.ts';
import { t } from '../../shared/messages.ts';

/** Asks before a file is replaced. Gives whether it was written. */
export async function upload(folder: string, name: string, content: Blob): Promise<boolean> {
  const path = `${folder}/${name}`;
  const entries = await call('opfs.list', { path: path.slice(0, path.lastIndexOf('/')) }).catch(() => []);
  const exists = entries.some((entry) => entry.name === path.normalize().split('/').at(-1));
  if (exists && !confirm(t('fileReplaceConfirm', path))) return false;
  await call('opfs.write', { path, content });
  return true;
}
