import { safeFileName, uniqueNames } from '../file-name.ts';
import { parseUserscript } from '../userscript/metadata.ts';
import type { UserscriptMetadata, ValueEntries } from '../userscript/model.ts';
import { codeDigestOf } from '../userscript/revision.ts';
import { type Backup, filePath, indexPath, valuesPath, workspaceFolder } from './index-format.ts';
import { writeTypedValue } from './typed-values.ts';

type Userscript = Backup['userscripts'][number];

export interface BackupSource {
  backup: Backup;
  readFile(digest: string): Promise<Blob>;
  readValues(id: string): Promise<Blob>;
  workspace: AsyncIterable<[path: string, content: Blob]> | [];
}

/** Reads each file only when its turn comes, so memory does not grow with history. */
export async function* toBackupFiles({
  backup,
  readFile,
  readValues,
  workspace,
}: BackupSource): AsyncGenerator<[string, Blob | string]> {
  const unique = uniqueNames();
  for (const [position, script] of backup.userscripts.entries()) {
    const [code, values] = await Promise.all([
      readFile(codeDigestOf(script.history.at(-1)?.files ?? [])),
      readValues(script.id),
    ]);
    const { metadata } = parseUserscript('', await code.text());
    const stem = unique(safeFileName([...metadata.name].slice(0, 60).join('')).replaceAll('.user.js', '_user_js'));
    const entries: ValueEntries = JSON.parse(await values.text());
    const data = Object.fromEntries(entries.map(([key, json]) => [key, writeTypedValue(json)]));

    yield [`${stem}.user.js`, code];
    yield [`${stem}.options.json`, JSON.stringify(toTampermonkeyOptions(script, metadata, position + 1))];
    yield [`${stem}.storage.json`, JSON.stringify({ ts: script.updatetime, data })];
    yield [valuesPath('userscript', position), values];
  }
  for (const [position, { id }] of backup.skills.entries()) yield [valuesPath('skill', position), await readValues(id)];

  yield [indexPath, JSON.stringify(backup)];
  const files = [...backup.userscripts, ...backup.skills].flatMap(({ history }) =>
    history.flatMap((entry) => entry.files),
  );
  for (const digest of new Set(files.map((file) => file.digest))) yield [filePath(digest), await readFile(digest)];
  for await (const [path, content] of workspace) yield [workspaceFolder + path, content];
}

function toTampermonkeyOptions(
  { id, enabled, settings, installUrl, isEdited, updatetime }: Userscript,
  metadata: UserscriptMetadata,
  position: number,
): object {
  const override = Object.fromEntries(
    (['matches', 'includes', 'excludes', 'connects'] as const).flatMap((list) => [
      [
        `use_${list}`,
        list === 'excludes' ? [...settings.added.excludes, ...settings.added.excludeMatches] : settings.added[list],
      ],
      [`orig_${list}`, metadata[list]],
      [`merge_${list}`, !settings.ignored.includes(list)],
    ]),
  );
  return {
    options: {
      check_for_updates: settings.checksUpdates,
      user_modified: isEdited ? updatetime : null,
      run_at: settings.runAt ?? null,
      noframes: settings.noframes ?? null,
      tags: settings.tags,
      override,
    },
    settings: { enabled, position },
    meta: { name: metadata.name, uuid: id, modified: updatetime, file_url: settings.updateUrl || installUrl },
  };
}
