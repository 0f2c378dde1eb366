import { HostError } from '../../core/errors.ts';
import type { Database } from './database.ts';

const keptForMs = 30 * 24 * 60 * 60 * 1000;

/** A removed item keeps its revisions or versions in their tables until it leaves the trash. */
export class TrashStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async restore(id: string): Promise<void> {
    const db = this.#db;
    await db
      .transaction('rw', [db.trash, db.skills, db.userscripts], async () => {
        const item = await db.trash.get(id);
        if (!item) throw new HostError('not_found', 'It is no longer in the trash.');
        if (item.kind === 'skill') await db.skills.add({ ...item.row, generation: item.row.generation + 1 });
        else await db.userscripts.add(item.row);
        await db.trash.delete(id);
      })
      .catch('ConstraintError', () => {
        throw new HostError(
          'validation',
          'Another with the same name has been installed since. Remove that one first.',
        );
      });
  }

  purgeExpired(now: number): Promise<void> {
    const db = this.#db;
    return db.transaction(
      'rw',
      [db.trash, db.userscriptVersions, db.skillRevisions, db.revisions, db.files],
      async () => {
        const ids = await db.trash
          .where('removedAt')
          .below(now - keptForMs)
          .primaryKeys();
        if (ids.length === 0) return;
        await db.trash.bulkDelete(ids);
        await db.userscriptVersions.where('userscriptId').anyOf(ids).delete();
        await db.skillRevisions.where('skillId').anyOf(ids).delete();
        await this.#deleteUnreferenced();
      },
    );
  }

  async #deleteUnreferenced(): Promise<void> {
    const db = this.#db;
    const usedRevisions = new Set<unknown>(await db.skillRevisions.orderBy('revisionId').keys());
    await db.revisions.bulkDelete(
      (await db.revisions.toCollection().primaryKeys()).filter((id) => !usedRevisions.has(id)),
    );

    const usedDigests = new Set<string>();
    await db.revisions.each(({ files }) => {
      for (const { digest } of files) usedDigests.add(digest);
    });
    await db.files.bulkDelete(
      (await db.files.toCollection().primaryKeys()).filter((digest) => !usedDigests.has(digest)),
    );
  }
}
