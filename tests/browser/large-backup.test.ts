import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFolder } from '../fixtures/folders.ts';
import { skillMd } from '../fixtures/sources.ts';
import { untilBlobsHaveRoom } from './support/backups.ts';
import { startExtension } from './support/extension.ts';
import { button } from './support/skills.ts';

const historyOf = async (extension) => extension.api('history.list', (await extension.api('skills.list'))[0]);

test('a backup of over 512 MiB imports whole', { tags: ['soak'], timeout: 600_000 }, async () => {
  const extension = await startExtension({ profileDir: writeFolder({}) });
  await untilBlobsHaveRoom(extension);
  for (let version = 1; version <= 70; version++) {
    await extension.installSkill({
      'SKILL.md': skillMd('large', `version: ${version}`),
      'references/text.md': `${version} ${'text '.repeat(1_600_000)}`,
    });
  }
  const path = join(writeFolder({}), 'backup.zip');
  const exporting = await extension.openOptions('settings');
  const download = exporting.waitForEvent('download', { timeout: 0 });
  await button(exporting, 'Export backup').click();
  await (await download).saveAs(path);
  const history = await historyOf(extension);

  const fresh = await startExtension();
  const importing = await fresh.openOptions('settings');
  await importing.getByLabel('Backup file').setInputFiles(path);
  await button(importing, 'Import').click({ timeout: 0 });
  await importing.getByText(/^Imported \d+ of/).waitFor({ timeout: 0 });
  expect(await importing.getByRole('status').filter({ hasText: 'Imported' }).innerText()).toMatch(
    /^Imported (\d+) of \1\.$/,
  );
  expect(history).toHaveLength(70);
  expect(await historyOf(fresh)).toEqual(history);
});
