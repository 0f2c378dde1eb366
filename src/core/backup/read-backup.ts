import { HostError } from '../errors.ts';
import { formatBytes, limits } from '../limits.ts';
import { readArchive } from './archive.ts';
import type { ImportPlan } from './import-plan.ts';
import { indexPath, planOwnBackup } from './own-format.ts';
import { planTampermonkeyJson, planTampermonkeyZip } from './tampermonkey.ts';
import { planViolentmonkey } from './violentmonkey.ts';

/** Reads any manager's backup, by what is in it and whatever it is called. Stores nothing. */
export async function readBackup(name: string, file: Blob): Promise<ImportPlan> {
  if (file.size === 0) throw new HostError('invalid_file', `${name} is empty.`);
  if (file.size > limits.backupBytes)
    throw new HostError(
      'limit_exceeded',
      `${name} is too large: a backup cannot be larger than ${formatBytes(limits.backupBytes)}.`,
    );

  const isJson = (await file.slice(0, 1024).text()).trimStart().startsWith('{');
  const plan = isJson ? planTampermonkeyJson(name, await file.text()) : await planArchive(file);
  if (plan.items.length === 0 && !plan.preferences)
    throw new HostError('invalid_file', `${name} has no userscripts in it.`);
  return plan;
}

async function planArchive(file: Blob): Promise<ImportPlan> {
  const files = await readArchive(file);
  // Someone who unpacks a backup and packs it again gets a folder around it.
  const find = (wanted: string): string | undefined =>
    [...files.keys()].find((path) => path === wanted || path.endsWith(`/${wanted}`));
  const [own, violentmonkey] = [find(indexPath), find('violentmonkey')];
  if (own) return planOwnBackup(files, own);
  return violentmonkey ? planViolentmonkey(files, violentmonkey) : planTampermonkeyZip(files);
}
