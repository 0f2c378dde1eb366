import type { SkillManifest, Source } from '../../core/skill/model.ts';
import type { HashedFile } from '../../core/skill/revision.ts';
import { qualifiedName, splitName } from '../../core/skill/space.ts';
import type { Database, SkillRow } from './database.ts';
import { addFiles } from './rows.ts';
import { writeValues } from './value-store.ts';

export interface NewRevision {
  id: string;
  files: HashedFile[];
  manifest: SkillManifest;
}

/** Part of the caller's transaction. */
export async function addRevision(db: Database, { id, files, manifest }: NewRevision): Promise<void> {
  await addFiles(db, files);
  await db.revisions.put({ id, manifest, files: files.map(({ path, digest, size }) => ({ path, digest, size })) });
}

/** For when a skill changes hands. Its scripts may have stored a secret among their values. Part of the caller's transaction. */
export async function forgetTrust(db: Database, skillId: string): Promise<void> {
  await db.approvals.where({ skillId }).delete();
  const keys = await db.values.where({ userscriptId: skillId }).primaryKeys();
  await writeValues(
    db,
    skillId,
    keys.map(([, key]) => [key, null]),
  );
}

/** The skill once this revision is published. */
export function nextSkillRow(
  previous: Partial<SkillRow> | undefined,
  { id: revisionId, manifest }: Pick<NewRevision, 'id' | 'manifest'>,
  source: Source,
): SkillRow {
  const now = Date.now();
  const keepsSource = previous?.source?.id === source.id;
  const name = qualifiedName(source, manifest.name);
  const values = Object.entries(previous?.values ?? {});
  const isSecret = ([key]: [string, unknown]): boolean => manifest.config[key]?.secret === true;
  return {
    id: previous?.id ?? crypto.randomUUID(),
    space: splitName(name).space,
    name,
    source,
    enabled: previous?.enabled ?? true,
    revisionId,
    draftId: previous?.draftId === revisionId ? undefined : previous?.draftId,
    offeredVersion: previous?.offeredVersion,
    hasHadHost: keepsSource && previous?.hasHadHost,
    listing: {
      description: manifest.description,
      version: manifest.version,
      toolNames: manifest.scripts.map(({ name }) => name),
      referenceNames: manifest.referenceNames,
      hasConfig: Object.keys(manifest.config).length > 0,
    },
    examples: manifest.examples,
    hasEditorTools: manifest.scripts.some(({ tool }) => tool?.scriptEditorOnly),
    // A value can become a secret, but never the other way round.
    values: Object.fromEntries(values.filter((entry) => !isSecret(entry))),
    secrets: keepsSource ? { ...Object.fromEntries(values.filter(isSecret)), ...previous?.secrets } : {},
    generation: (previous?.generation ?? 0) + 1,
    installtime: previous?.installtime ?? now,
    updatetime: Math.max(now, (previous?.updatetime ?? 0) + 1),
  };
}
