import { namedSource } from '../../core/skill/source.ts';
import { present } from './rows.ts';
import type { Database } from './schema.ts';

/** Which skills are offered to which sites. */
export class OfferStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  list(): Promise<{ origin: string; skillId: string }[]> {
    return this.#db.siteOffers.toArray();
  }

  async skillIdsFor(origin: string): Promise<string[]> {
    return (await this.#db.siteOffers.where({ origin }).toArray()).map(({ skillId }) => skillId);
  }

  add(origin: string, skillIds: readonly string[]): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', [db.siteOffers, db.skills], async () => {
      for (const skill of await db.skills.bulkGet([...skillIds])) present(skill, 'The skill');
      await db.siteOffers.bulkPut(skillIds.map((skillId) => ({ origin, skillId })));
    });
  }

  /** A site that is offered the skill again starts afresh. */
  withdraw(origin: string, skillId: string): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', [db.siteOffers, db.approvals], async () => {
      await db.siteOffers.delete([origin, skillId]);
      await db.approvals
        .where({ callerId: namedSource('site', origin).id })
        .filter(({ subject }) => subject.skillId === skillId)
        .delete();
    });
  }
}
