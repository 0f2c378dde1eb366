import type { ApprovalRow, Database } from './database.ts';

/** Remembers what it has read, so that an approved call reads no disk. */
export class ApprovalStore {
  readonly #db: Database;
  readonly #cache = new Map<string, Promise<ApprovalRow | undefined>>();

  constructor(db: Database) {
    this.#db = db;
  }

  get(key: string): Promise<ApprovalRow | undefined> {
    const approval = this.#cache.get(key) ?? this.#db.approvals.get(key);
    this.#cache.set(key, approval);
    return approval;
  }

  async put(approval: ApprovalRow): Promise<void> {
    await this.#db.approvals.put(approval);
    this.#cache.delete(approval.key);
  }

  /** For after a transaction of another store has deleted approvals. */
  forgetCache(): void {
    this.#cache.clear();
  }
}
