import { readFile } from 'node:fs/promises';

export async function chooseBackup(extension, bytes) {
  const page = await extension.openOptions('settings');
  await page
    .getByLabel('Backup file')
    .setInputFiles({ name: 'backup.zip', mimeType: 'application/zip', buffer: Buffer.from(await bytes) });
  return page;
}

export async function confirmImport(page) {
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  return page.getByRole('status').innerText();
}

export async function exportBackup(extension, withSecrets) {
  const page = await extension.openOptions('settings');
  await page.getByLabel('Include the secrets').setChecked(withSecrets);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export backup' }).click(),
  ]);
  return readFile(await download.path());
}
