import { HostError } from '../../core/errors.ts';
import type { Database, TrashRow } from './database.ts';

const keptForMs = 30 * 24 * 60 * 60 * 1000;

/** A removed item keeps its revisions, versions and values in their tables until it leaves the trash. */
export class TrashStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  list(): Promise<TrashRow[]> {
    return this.#db.trash.orderBy('removedAt').reverse().toArray();
  }

  async restore(ids: readonly string[]): Promise<void> {
    const db = this.#db;
    await db
      .transaction('rw', [db.trash, db.skills, db.userscripts, db.approvals], async () => {
        const items = (await db.trash.bulkGet([...ids])).map((item) => {
          if (!item) throw new HostError('not_found', 'It is no longer in the trash.');
          return item;
        });
        const skills = items.filter((item) => item.kind === 'skill');
        await Promise.all(skills.map(({ row }) => db.skills.add({ ...row, generation: row.generation + 1 })));
        await db.approvals.bulkPut(skills.flatMap(({ offers = [] }) => offers));
        for (const { row } of items.filter((item) => item.kind === 'userscript')) {
          // A script that was installed since may have its place.
          const isTaken = (await db.userscripts.where({ position: row.position }).count()) > 0;
          const last = await db.userscripts.orderBy('position').last();
          await db.userscripts.add(isTaken && last ? { ...row, position: last.position + 1 } : row);
        }
        await db.trash.bulkDelete([...ids]);
      })
      .catch('ConstraintError', () => {
        throw new HostError(
          'validation',
          'Another with the same name has been installed since. Remove that one first.',
        );
      });
  }

  async purgeExpired(now: number): Promise<void> {
    await this.erase(
      await this.#db.trash
        .where('removedAt')
        .below(now - keptForMs)
        .primaryKeys(),
    );
  }

  erase(wantedIds: readonly string[]): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', db.tables, async () => {
      const ids = await db.trash.where('id').anyOf(wantedIds).primaryKeys();
      if (ids.length === 0) return;
      for (const table of [db.trash, db.valueVersions, db.offers]) await table.bulkDelete(ids);
      for (const table of [db.userscriptVersions, db.values]) await table.where('userscriptId').anyOf(ids).delete();
      await db.skillRevisions.where('skillId').anyOf(ids).delete();
      await this.#deleteUnreferenced();
    });
  }

  async #deleteUnreferenced(): Promise<void> {
    const db = this.#db;
    const usedRevisions = new Set<unknown>(await db.skillRevisions.orderBy('revisionId').keys());
    await db.revisions.bulkDelete(
      (await db.revisions.toCollection().primaryKeys()).filter((id) => !usedRevisions.has(id)),
    );

    const usedDigests = new Set<string>();
    const use = (files: { digest: string }[]): void => {
      for (const { digest } of files) usedDigests.add(digest);
    };
    await db.revisions.each(({ files }) => use(files));
    await db.userscriptVersions.each(({ assets }) => use(assets));
    await db.files.bulkDelete(
      (await db.files.toCollection().primaryKeys()).filter((digest) => !usedDigests.has(digest)),
    );
  }
}
