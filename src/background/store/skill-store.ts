import type { SkillManifest, Source } from '../../core/skill/model.ts';
import type { HashedFile } from '../../core/skill/revision.ts';
import type { Database, RevisionRow, SkillRow } from './database.ts';
import { addFiles, present } from './rows.ts';

export const personalSpace = 'personal';

export interface NewRevision {
  id: string;
  files: HashedFile[];
  manifest: SkillManifest;
}

/** A write that would touch another source's skill does nothing, and says whose it is. */
export type Guarded<T> = { result: T; owner?: undefined } | { owner: Source };

export class SkillStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  list(): Promise<SkillRow[]> {
    return this.#db.skills.toArray();
  }

  findByName(name: string): Promise<SkillRow | undefined> {
    return this.#db.skills.get({ space: personalSpace, name });
  }

  async get(id: string): Promise<SkillRow> {
    return present(await this.#db.skills.get(id), 'The skill');
  }

  async getRevision(id: string): Promise<RevisionRow> {
    return present(await this.#db.revisions.get(id), 'The revision');
  }

  /** Adds the revision and moves the skill's pointer to it, if the skill is new or belongs to one of `ownerIds`. */
  publish(revision: NewRevision, source: Source, ownerIds: readonly string[]): Promise<Guarded<SkillRow>> {
    const db = this.#db;
    return db.transaction('rw', [db.skills, db.revisions, db.skillRevisions, db.files, db.approvals], async () => {
      const previous = await this.findByName(revision.manifest.name);
      if (previous?.revisionId === revision.id) return { result: previous };
      if (previous && !ownerIds.includes(previous.source.id)) return { owner: previous.source };

      const skill = nextSkillRow(previous, revision, source);
      if (previous && previous.source.id !== source.id) await db.approvals.where({ skillId: skill.id }).delete();
      await addRevision(db, revision);
      await db.skillRevisions.put({
        skillId: skill.id,
        revisionId: revision.id,
        state: 'published',
        source,
        createdAt: skill.updatetime,
      });
      await db.skills.put(skill);
      return { result: skill };
    });
  }

  update(id: string, change: (skill: SkillRow) => Partial<SkillRow>): Promise<SkillRow> {
    return this.#db.transaction('rw', this.#db.skills, async () => {
      const before = await this.get(id);
      const after = { ...before, ...change(before) };
      await this.#db.skills.put(after);
      return after;
    });
  }

  moveToTrash(name: string, ownerIds: readonly string[]): Promise<Guarded<SkillRow | undefined>> {
    const db = this.#db;
    return db.transaction('rw', [db.skills, db.trash, db.approvals], async () => {
      const row = await this.findByName(name);
      if (!row) return { result: undefined };
      if (!ownerIds.includes(row.source.id)) return { owner: row.source };
      await db.trash.add({ id: row.id, kind: 'skill', row, removedAt: Date.now() });
      await db.skills.delete(row.id);
      await db.approvals.where({ skillId: row.id }).delete();
      return { result: row };
    });
  }
}

/** Part of the caller's transaction. */
export async function addRevision(db: Database, { id, files, manifest }: NewRevision): Promise<void> {
  await addFiles(db, files);
  await db.revisions.put({ id, manifest, files: files.map(({ path, digest, size }) => ({ path, digest, size })) });
}

export function nextSkillRow(
  previous: Partial<SkillRow> | undefined,
  { id: revisionId, manifest }: NewRevision,
  source: Source,
): SkillRow {
  const now = Date.now();
  const keepsSource = previous?.source?.id === source.id;
  const values = Object.entries(previous?.values ?? {});
  const isSecret = ([key]: [string, unknown]): boolean => manifest.config[key]?.secret === true;
  return {
    id: previous?.id ?? crypto.randomUUID(),
    space: personalSpace,
    name: manifest.name,
    source,
    enabled: previous?.enabled ?? true,
    revisionId,
    listing: {
      description: manifest.description,
      version: manifest.version,
      toolNames: manifest.scripts.map(({ name }) => name),
      referenceNames: manifest.referenceNames,
      hasConfig: Object.keys(manifest.config).length > 0,
    },
    // A value can become a secret, but never the other way round.
    values: Object.fromEntries(values.filter((entry) => !isSecret(entry))),
    secrets: keepsSource ? { ...Object.fromEntries(values.filter(isSecret)), ...previous?.secrets } : {},
    generation: (previous?.generation ?? 0) + 1,
    installtime: previous?.installtime ?? now,
    updatetime: Math.max(now, (previous?.updatetime ?? 0) + 1),
  };
}
