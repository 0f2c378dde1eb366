import { type Files, writeArchive } from '../../../core/archive.ts';
import type { ImportPlan, PlanItem } from '../../../core/backup/import-plan.ts';
import { toBackupFiles } from '../../../core/backup/own-format.ts';
import { readBackup } from '../../../core/backup/read-backup.ts';
import { messageOf } from '../../../core/errors.ts';
import type { Source } from '../../../core/skill/model.ts';
import type { UserscriptMetadata } from '../../../core/userscript/model.ts';
import { call } from '../../shared/background.ts';
import { t } from '../../shared/messages.ts';
import { saveFile } from '../../shared/save-file.ts';

/** Loaded when first needed, as it brings the ZIP library. */

export interface ImportPreview extends ImportPlan {
  /** The items that have a namesake among what is installed, with its version. */
  replacing: Map<PlanItem, string>;
}

export interface ImportReport {
  importedCount: number;
  lines: string[];
}

export async function saveBackup(withSecrets: boolean): Promise<void> {
  const { backup, files, contents } = await call('backup.export', { withSecrets });
  const bytes = await contents.bytes();
  const byDigest: Files = new Map();
  let offset = 0;
  for (const { digest, size } of files) {
    byDigest.set(digest, bytes.subarray(offset, offset + size));
    offset += size;
  }

  saveFile(
    `skillmonkey-${new Date().toISOString().slice(0, 10)}.zip`,
    await writeArchive(toBackupFiles(backup, byDigest)),
  );
}

export async function previewBackup(file: File): Promise<ImportPreview> {
  const [plan, scripts, skills] = await Promise.all([
    readBackup(file.name, file),
    call('userscripts.list', undefined),
    call('skills.list', undefined),
  ]);
  const identity = ({ namespace, name }: UserscriptMetadata): string => `${namespace}\n${name}`;
  const installed = new Map([
    ...scripts.map(({ metadata }) => [identity(metadata), metadata.version] as const),
    ...skills.map(({ name, version = '' }) => [name, version] as const),
  ]);
  const replacing = new Map<PlanItem, string>();
  for (const item of plan.items) {
    const version = installed.get(item.kind === 'userscript' ? identity(item.metadata) : item.label);
    if (version !== undefined) replacing.set(item, version);
  }
  return { ...plan, replacing };
}

/** One item's failure stops no other. */
export async function runImport(
  { preferences }: ImportPlan,
  items: PlanItem[],
  onProgress: (done: number) => void,
): Promise<ImportReport> {
  const report: ImportReport = { importedCount: 0, lines: [] };
  // A skill keeps its userscript only if that came along: a backup cannot hand a skill to any other.
  const newIds = new Map<string, string>();
  const withNewId = (source: Source): Source =>
    source.kind === 'userscript' ? { ...source, id: newIds.get(source.id) ?? crypto.randomUUID() } : source;

  async function store(item: PlanItem): Promise<void> {
    if (item.kind === 'unreadable') throw new Error(item.reason);
    if (item.kind === 'skill') return call('backup.importSkill', { ...item.data, source: withNewId(item.data.source) });
    const { id, problem } = await call('backup.importUserscript', item.data);
    newIds.set(item.data.id, id);
    if (problem) report.lines.push(t('importProblem', item.label, problem));
    if (item.note) report.lines.push(`${item.label}: ${item.note}`);
  }

  for (const [index, item] of items.entries()) {
    await store(item).then(
      () => report.importedCount++,
      (error: unknown) => report.lines.push(t('importFailed', item.label, messageOf(error))),
    );
    onProgress(index + 1);
  }
  if (preferences) await call('preferences.set', { ...(await call('preferences.get', undefined)), ...preferences });
  await call('userscripts.allowed', undefined);
  return report;
}
