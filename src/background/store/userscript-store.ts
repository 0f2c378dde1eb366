import type { UserscriptMetadata } from '../../core/userscript/model.ts';
import type { Database, UserscriptRow } from './database.ts';

export class UserscriptStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  list(): Promise<UserscriptRow[]> {
    return this.#db.userscripts.orderBy('position').toArray();
  }

  findByToken(token: string): Promise<UserscriptRow | undefined> {
    return this.#db.userscripts.get({ token });
  }

  findByIdentity({ namespace, name }: UserscriptMetadata): Promise<UserscriptRow | undefined> {
    return this.#db.userscripts.get({ 'metadata.namespace': namespace, 'metadata.name': name });
  }

  async readCode({ versionId }: UserscriptRow): Promise<string> {
    return (await this.#db.userscriptVersions.get(versionId))?.code ?? '';
  }

  /** Adds a userscript, or a version of the one with the same namespace and name. */
  save(metadata: UserscriptMetadata, code: string, installUrl: string): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', [db.userscripts, db.userscriptVersions], async () => {
      const now = Date.now();
      const previous = await this.findByIdentity(metadata);
      const isUnchanged = previous && (await this.readCode(previous)) === code;
      const id = previous?.id ?? crypto.randomUUID();
      const versionId = isUnchanged ? previous.versionId : crypto.randomUUID();
      if (!isUnchanged) await db.userscriptVersions.add({ id: versionId, userscriptId: id, code, createdAt: now });

      const last = await db.userscripts.orderBy('position').last();
      const fresh = {
        token: crypto.randomUUID(),
        enabled: true,
        position: (last?.position ?? 0) + 1,
        installtime: now,
      };
      await db.userscripts.put({ ...fresh, ...previous, id, metadata, versionId, installUrl, updatetime: now });
    });
  }

  async setEnabled(id: string, enabled: boolean): Promise<void> {
    await this.#db.userscripts.update(id, { enabled });
  }

  moveToTrash(id: string): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', [db.userscripts, db.trash, db.approvals], async () => {
      const row = await db.userscripts.get(id);
      if (!row) return;
      await db.trash.add({ id, kind: 'userscript', row, removedAt: Date.now() });
      await db.userscripts.delete(id);
      await db.approvals.where({ callerId: id }).delete();
    });
  }
}
