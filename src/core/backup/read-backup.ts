import { listArchive, readAll } from '../archive.ts';
import { HostError } from '../errors.ts';
import { formatBytes, limits } from '../limits.ts';
import { decodeUtf8 } from '../utf8.ts';
import { detailsFile, planGreasemonkey } from './greasemonkey.ts';
import type { ImportPlan } from './import-plan.ts';
import { indexPath, ownFolder } from './index-format.ts';
import { planOwnBackup } from './own-format.ts';
import { planTampermonkeyJson, planTampermonkeyZip } from './tampermonkey.ts';
import { planViolentmonkey } from './violentmonkey.ts';

/** Reads any manager's backup, by what is in it and whatever it is called. Stores nothing. */
export async function readBackup(name: string, file: Blob): Promise<ImportPlan> {
  if (file.size === 0) throw new HostError('invalid_file', `${name} is empty.`);
  const isZip = (await file.slice(0, 2).text()) === 'PK';
  if (!isZip && file.size > limits.archiveBytes)
    throw new HostError(
      'limit_exceeded',
      `${name} is too large: a backup cannot be larger than ${formatBytes(limits.archiveBytes)}.`,
    );

  const plan = isZip ? await planArchive(file) : planJson(name, new Uint8Array(await file.arrayBuffer()));
  if (plan.items.length === 0)
    throw new HostError(
      'invalid_file',
      `${name} has no userscripts in it.${isZip ? ' If it holds the backup as another ZIP file, unpack it and choose that.' : ''}`,
    );
  return plan;
}

function planJson(name: string, bytes: Uint8Array): ImportPlan {
  if (!bytes.subarray(0, 1024).includes('{'.charCodeAt(0)))
    throw new HostError('invalid_file', `${name} is not a ZIP file, nor a JSON file.`);
  return planTampermonkeyJson(name, decodeUtf8(name, bytes));
}

/** Our own backups have no limit, since every one that we write must be read. */
async function planArchive(archive: Blob): Promise<ImportPlan> {
  const listed = await listArchive(archive, (path) => path.includes(ownFolder));
  // Someone who unpacks a backup and packs it again gets a folder around it.
  const find = (wanted: string): string | undefined =>
    listed.find(({ path }) => path === wanted || path.endsWith(`/${wanted}`))?.path;
  const [own, violentmonkey] = [find(indexPath), find('violentmonkey')];
  if (own) {
    const around = own.slice(0, -indexPath.length);
    const ours = listed.filter(({ path }) => path.startsWith(around + ownFolder));
    return planOwnBackup(new Map(ours.map((file) => [file.path.slice(around.length), file])));
  }
  const files = await readAll(listed);
  if (violentmonkey) return planViolentmonkey(files, violentmonkey);
  return find(detailsFile) ? planGreasemonkey(files) : planTampermonkeyZip(files);
}
