import { readFile } from 'node:fs/promises';
import JSZip from 'jszip';
import { expect } from 'vitest';

/** Until Chromium has finished starting, it holds only 500 MiB of Blobs, and those not yet collected count too. */
export async function untilBlobsHaveRoom(extension) {
  const fits = () =>
    new Blob([new Uint8Array(530_000_000)])
      .slice(-1)
      .bytes()
      .then(
        () => true,
        () => false,
      );
  await expect.poll(() => extension.evaluate(fits), { interval: 5000, timeout: 240_000 }).toBe(true);
}

export async function chooseBackup(extension, bytes) {
  const page = await extension.openOptions('settings');
  await page
    .getByLabel('Backup file')
    .setInputFiles({ name: 'backup.zip', mimeType: 'application/zip', buffer: Buffer.from(await bytes) });
  return page;
}

export async function confirmImport(page) {
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  return page.getByRole('status').filter({ hasText: 'Imported' }).innerText();
}

export async function exportBackup(extension, withSecrets, withWorkspace = false) {
  const page = await extension.openOptions('settings');
  await page.getByLabel('Include the secrets').setChecked(withSecrets);
  await page.getByLabel('Include the workspace').setChecked(withWorkspace);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export backup' }).click(),
  ]);
  const bytes = await readFile(await download.path());
  await page.close();
  return bytes;
}

export async function readBackupIndex(extension) {
  const zip = await JSZip.loadAsync(await exportBackup(extension, true));
  return JSON.parse(await zip.file('skillmonkey/backup.json').async('string'));
}
