import type { Bytes } from '../../core/digest.ts';
import type { UpdateStatus } from '../../core/item.ts';
import { addFiles, dropUnusedFiles } from './files.ts';
import { inTransaction } from './rows.ts';
import type { Database } from './schema.ts';

export class UpdateStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async get(ownerId: string): Promise<UpdateStatus | undefined> {
    const row = await this.#db.updates.get(ownerId);
    return row && { found: row.found, failure: row.failure };
  }

  /** By the item's id. */
  async getAll(): Promise<Map<string, UpdateStatus>> {
    return new Map((await this.#db.updates.toArray()).map(({ ownerId, ...status }) => [ownerId, status]));
  }

  /** Does nothing if the item has gone or changed since the check began. `code` is what `found` stands for. */
  record({ id, revisionId }: { id: string; revisionId: string }, status: UpdateStatus, code?: Bytes): Promise<void> {
    const db = this.#db;
    return inTransaction(db, async () => {
      const item = (await db.userscripts.get(id)) ?? (await db.skills.get(id));
      if (item?.revisionId !== revisionId) return;
      if (code && status.found) await addFiles(db, [{ digest: status.found.contentId, bytes: code }]);
      await setUpdateStatus(db, id, status);
    });
  }

  async skip(ownerId: string): Promise<void> {
    await this.#db.updates
      .where({ ownerId })
      .modify(({ found }) => void Object.assign(found ?? {}, { state: 'skipped' }));
  }
}

export async function setUpdateStatus(db: Database, ownerId: string, { found, failure }: UpdateStatus): Promise<void> {
  const before = await db.updates.get(ownerId);
  if (found || failure) await db.updates.put({ ownerId, found, failure });
  else if (before) await db.updates.delete(ownerId);
  if (before?.found) await dropUnusedFiles(db, [before.found.contentId]);
}
