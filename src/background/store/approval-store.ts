import type { ApprovalRow, Database } from './database.ts';

/** Remembers what it has read, so that an approved call reads no disk. */
export class ApprovalStore {
  readonly #db: Database;
  readonly #cache = new Map<string, Promise<ApprovalRow | undefined>>();

  constructor(db: Database) {
    this.#db = db;
  }

  get(key: string): Promise<ApprovalRow | undefined> {
    const cached = this.#cache.get(key);
    if (cached) return cached;
    const approval = this.#db.approvals.get(key);
    this.#cache.set(key, approval);
    approval.catch(() => this.#cache.delete(key));
    return approval;
  }

  list(skillId?: string): Promise<ApprovalRow[]> {
    return (skillId ? this.#db.approvals.where({ skillId }) : this.#db.approvals).toArray();
  }

  listByCaller(idPrefix: string): Promise<ApprovalRow[]> {
    return this.#db.approvals.where('callerId').startsWith(idPrefix).toArray();
  }

  async put(...approvals: ApprovalRow[]): Promise<void> {
    await this.#db.approvals.bulkPut(approvals);
    this.forgetCache();
  }

  async delete(keys: string[]): Promise<void> {
    await this.#db.approvals.bulkDelete(keys);
    this.forgetCache();
  }

  /** Also for after a transaction of another store has changed approvals. */
  forgetCache(): void {
    this.#cache.clear();
  }
}
