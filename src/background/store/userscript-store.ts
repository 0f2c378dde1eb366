import { HostError } from '../../core/errors.ts';
import type { HashedFile } from '../../core/skill/revision.ts';
import { defaultSettings } from '../../core/userscript/effective.ts';
import type { UserscriptMetadata, ValueChanges } from '../../core/userscript/model.ts';
import type { Database, UserscriptRow, UserscriptVersionRow } from './database.ts';
import { addFiles, present } from './rows.ts';
import { writeValues } from './value-store.ts';

export type NewVersion = Omit<UserscriptVersionRow, 'id' | 'userscriptId'>;

export interface Save {
  /** Without it, the script with the same namespace and name is meant, if there is one. */
  id?: string;
  metadata: UserscriptMetadata;
  /** Oldest first. The last becomes current. */
  versions: NewVersion[];
  files: Pick<HashedFile, 'digest' | 'bytes'>[];
  values?: ValueChanges;
  /** Gives the other fields to change. It sees the row inside the transaction, and may refuse by throwing. */
  change(previous: UserscriptRow | undefined): Partial<UserscriptRow>;
}

export class UserscriptStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  list(): Promise<UserscriptRow[]> {
    return this.#db.userscripts.orderBy('position').toArray();
  }

  async get(id: string): Promise<UserscriptRow> {
    return present(await this.#db.userscripts.get(id), 'The userscript');
  }

  findByToken(token: string): Promise<UserscriptRow | undefined> {
    return this.#db.userscripts.get({ token });
  }

  findByIdentity({ namespace, name }: UserscriptMetadata): Promise<UserscriptRow | undefined> {
    return this.#db.userscripts.get({ 'metadata.namespace': namespace, 'metadata.name': name });
  }

  async getVersion(id: string): Promise<UserscriptVersionRow> {
    return present(await this.#db.userscriptVersions.get(id), 'The version');
  }

  /** Oldest first. */
  listVersions(userscriptId: string): Promise<UserscriptVersionRow[]> {
    return this.#db.userscriptVersions.where({ userscriptId }).sortBy('createdAt');
  }

  async getOffer(userscriptId: string): Promise<{ url: string; code: string } | undefined> {
    return this.#db.offers.get(userscriptId);
  }

  putOffer(userscriptId: string, url: string, code: string, offeredVersion: string): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', [db.userscripts, db.offers], async () => {
      if (await db.userscripts.update(userscriptId, { offeredVersion }))
        await db.offers.put({ userscriptId, url, code });
    });
  }

  save({ id: givenId, metadata, versions, files, values, change }: Save): Promise<UserscriptRow> {
    const db = this.#db;
    return db.transaction(
      'rw',
      [db.userscripts, db.userscriptVersions, db.files, db.offers, db.values, db.valueVersions],
      async () => {
        const namesake = await this.findByIdentity(metadata);
        const previous = givenId ? await this.get(givenId) : namesake;
        if (namesake && namesake.id !== previous?.id) throw nameTaken(metadata);

        const base = previous ?? (await this.#newRow());
        const fields = {
          ...base,
          metadata,
          problem: undefined,
          updatetime: Date.now(),
          generation: base.generation + 1,
          ...change(previous),
        };
        const row = { ...fields, versionId: await this.#addVersions(base.id, previous, versions) };
        if (row.offeredVersion === undefined) await db.offers.delete(row.id);
        if (values) await writeValues(db, row.id, values);
        await addFiles(db, files);
        await db.userscripts.put(row);
        return row;
      },
    );
  }

  async update(ids: readonly string[], change: (row: UserscriptRow) => Partial<UserscriptRow>): Promise<void> {
    await this.#db.userscripts
      .where('id')
      .anyOf(ids)
      .modify((row) => void Object.assign(row, change(row), { generation: row.generation + 1 }));
  }

  /** Only the scripts between the two places change theirs, so only they are registered again. */
  move(id: string, targetId: string): Promise<void> {
    return this.#db.transaction('rw', this.#db.userscripts, async () => {
      const rows = await this.list();
      const [from = -1, to = -1] = [id, targetId].map((wanted) => rows.findIndex((row) => row.id === wanted));
      if (from < 0 || to < 0) return;
      const reordered = rows.toSpliced(from, 1).toSpliced(to, 0, rows[from] as UserscriptRow);
      const changed = reordered.flatMap((row, index) =>
        row === rows[index] ? [] : { ...row, position: (rows[index] as UserscriptRow).position },
      );
      await this.#db.userscripts.bulkPut(changed);
    });
  }

  moveToTrash(ids: readonly string[]): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', [db.userscripts, db.trash, db.approvals], async () => {
      const rows = await db.userscripts.where('id').anyOf(ids).toArray();
      await db.trash.bulkAdd(rows.map((row) => ({ id: row.id, kind: 'userscript', row, removedAt: Date.now() })));
      await db.userscripts.bulkDelete([...ids]);
      await db.approvals.where('callerId').anyOf(ids).delete();
    });
  }

  async #newRow(): Promise<Omit<UserscriptRow, 'metadata' | 'versionId' | 'updatetime'>> {
    const last = await this.#db.userscripts.orderBy('position').last();
    return {
      id: crypto.randomUUID(),
      token: crypto.randomUUID(),
      enabled: true,
      settings: defaultSettings(),
      position: (last?.position ?? 0) + 1,
      generation: 0,
      installUrl: '',
      isEdited: false,
      installtime: Date.now(),
    };
  }

  /** Gives the id of the current version. The same code again adds none, and nor does a history that is here already. */
  async #addVersions(
    userscriptId: string,
    previous: UserscriptRow | undefined,
    versions: NewVersion[],
  ): Promise<string> {
    const last = versions.at(-1) as NewVersion;
    const current = previous && (await this.getVersion(previous.versionId));
    const known = new Set(
      versions.length > 1 ? (await this.listVersions(userscriptId)).map(({ createdAt }) => createdAt) : [],
    );
    const earlier = versions.slice(0, -1).filter(({ createdAt }) => !known.has(createdAt));
    await this.#db.userscriptVersions.bulkAdd(
      earlier.map((version) => ({ ...version, id: crypto.randomUUID(), userscriptId })),
    );

    const isSame = current?.code === last.code && JSON.stringify(current.assets) === JSON.stringify(last.assets);
    // The current version is always the newest, whatever the clock or a backup says.
    const newest = Math.max(current && !isSame ? current.createdAt : 0, ...earlier.map(({ createdAt }) => createdAt));
    const row = isSame ? current : { ...last, id: crypto.randomUUID(), userscriptId };
    return this.#db.userscriptVersions.put({ ...row, createdAt: Math.max(row.createdAt, newest + 1) });
  }
}

export function nameTaken({ name }: UserscriptMetadata): HostError {
  return new HostError(
    'validation',
    `Another userscript has the name "${name}" and the same @namespace. Change one of them.`,
  );
}
