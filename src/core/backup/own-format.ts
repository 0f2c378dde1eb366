import type { Files } from '../archive.ts';
import type { Bytes } from '../digest.ts';
import { HostError, messageOf } from '../errors.ts';
import { safeFileName, uniqueNames } from '../file-name.ts';
import { parseUserscript } from '../userscript/metadata.ts';
import type { UserscriptMetadata } from '../userscript/model.ts';
import { decodeUtf8 } from '../utf8.ts';
import * as z from '../zod.ts';
import { type ImportPlan, type PlanItem, readJson, writeTypedValue } from './import-plan.ts';
import { type Backup, backupFormat, backupSchema } from './model.ts';

/**
 * A backup is a ZIP with each userscript in Tampermonkey's layout, for other managers, and a folder that
 * holds everything for us: the index, and each file under its digest.
 */
export const indexPath = 'skillmonkey/backup.json';
const filesFolder = 'skillmonkey/files/';

type Userscript = Backup['userscripts'][number];

export function* toBackupFiles(backup: Backup, contents: Files): Generator<[string, Bytes | string]> {
  const unique = uniqueNames();
  for (const [index, script] of backup.userscripts.entries()) {
    const code = decodeUtf8(script.id, contents.get(script.versions.at(-1)?.code ?? ''));
    const { metadata } = parseUserscript('', code);
    const base = safeFileName([...metadata.name].slice(0, 60).join('')).replaceAll('.user.js', '_user_js');
    const stem = unique(base);

    yield [`${stem}.user.js`, code];
    yield [`${stem}.options.json`, JSON.stringify(toTampermonkeyOptions(script, metadata, index + 1))];
    const data = Object.fromEntries(script.values.map(([key, json]) => [key, writeTypedValue(json)]));
    yield [`${stem}.storage.json`, JSON.stringify({ ts: script.updatetime, data })];
  }
  yield [indexPath, JSON.stringify(backup)];
  for (const [digest, bytes] of contents) yield [filesFolder + digest, bytes];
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

export function planOwnBackup(files: Files, path: string): ImportPlan {
  const json = decodeUtf8(path, files.get(path));
  if (readJson(path, json, z.object({ format: z.number() })).format > backupFormat) {
    throw new HostError(
      'invalid_file',
      'This backup is from a later version of Skillmonkey. Update Skillmonkey first.',
    );
  }
  const { preferences, userscripts, skills } = readJson(path, json, backupSchema);

  const bytesOf = (digest: string): Bytes => {
    const bytes = files.get(path.slice(0, -indexPath.length) + filesFolder + digest);
    if (!bytes) throw new HostError('invalid_file', `The archive is damaged: ${filesFolder}${digest} is missing.`);
    return bytes;
  };
  const withContent = <T extends { digest: string }>(file: T): T & { content: Blob } => ({
    ...file,
    content: new Blob([bytesOf(file.digest)]),
  });

  const planUserscript = (script: Userscript): PlanItem => {
    const versions = script.versions.map((version) => ({
      ...version,
      code: new Blob([bytesOf(version.code)]),
      assets: version.assets.map(withContent),
    }));
    try {
      const { metadata } = parseUserscript(
        script.id,
        decodeUtf8(script.id, bytesOf(script.versions.at(-1)?.code ?? '')),
      );
      return { kind: 'userscript', label: metadata.name, metadata, data: { ...script, versions } };
    } catch (error) {
      return { kind: 'unreadable', label: script.id, reason: messageOf(error) };
    }
  };
  const planSkill = (skill: Backup['skills'][number]): PlanItem => {
    const revisions = skill.revisions.map((revision) => ({ ...revision, files: revision.files.map(withContent) }));
    return { kind: 'skill', label: skill.name, data: { ...skill, revisions } };
  };
  return { source: 'Skillmonkey', preferences, items: [...userscripts.map(planUserscript), ...skills.map(planSkill)] };
}
