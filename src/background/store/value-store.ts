import type { ValueChanges, ValueEntries } from '../../core/userscript/model.ts';
import type { Database } from './database.ts';

/** Part of the caller's transaction. Gives the new version, which tells a document whether its copy is current. */
export async function writeValues(db: Database, userscriptId: string, changes: ValueChanges): Promise<number> {
  const latest = [...new Map(changes)];
  await db.values.bulkDelete(latest.filter(([, json]) => json === null).map(([key]) => [userscriptId, key]));
  await db.values.bulkPut(latest.flatMap(([key, json]) => (json === null ? [] : { userscriptId, key, json })));
  const version = ((await db.valueVersions.get(userscriptId))?.version ?? 0) + 1;
  await db.valueVersions.put({ userscriptId, version });
  return version;
}

/** `entries` is null where the reader has the current version already. */
export interface StoredValues {
  version: number;
  entries: ValueEntries | null;
}

export class ValueStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async read(id: string, knownVersion = -1): Promise<StoredValues> {
    return (await this.readMany([{ id, knownVersion }]))[0] as StoredValues;
  }

  readMany(reads: readonly { id: string; knownVersion: number }[]): Promise<StoredValues[]> {
    const db = this.#db;
    return db.transaction('r', [db.values, db.valueVersions], async () => {
      const versions = await db.valueVersions.bulkGet(reads.map(({ id }) => id));
      return Promise.all(
        reads.map(async ({ id, knownVersion }, index) => {
          const version = versions[index]?.version ?? 0;
          if (version === knownVersion) return { version, entries: null };
          const rows = await db.values.where({ userscriptId: id }).toArray();
          return { version, entries: rows.map(({ key, json }): [string, string] => [key, json]) };
        }),
      );
    });
  }

  /** One transaction for all. Gives the new version for each userscript. */
  write(changesById: ReadonlyMap<string, ValueChanges>): Promise<Map<string, number>> {
    const db = this.#db;
    return db.transaction('rw', [db.values, db.valueVersions], async () => {
      const versions = new Map<string, number>();
      for (const [id, changes] of changesById) versions.set(id, await writeValues(db, id, changes));
      return versions;
    });
  }
}
