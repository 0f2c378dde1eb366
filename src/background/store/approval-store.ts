import type { ApprovalRow, Database, Subject } from './schema.ts';

export function toKey(verdict: ApprovalRow['verdict'], callerId: string, subject: Subject): string {
  const { kind, skillId = '' } = subject;
  const detail = [
    ...('host' in subject ? [subject.host] : []),
    ...('name' in subject ? [subject.name] : []),
    ...('target' in subject ? [subject.target, subject.ownerId] : []),
  ];
  return JSON.stringify([verdict, callerId, kind, skillId, ...detail]);
}

const hasEnded = (row: ApprovalRow): boolean => row.verdict === 'allowed' && (row.endsAt ?? Infinity) <= Date.now();

/** Remembers what it has found, so that an approved call reads no disk. */
export class ApprovalStore {
  readonly #db: Database;
  #cache = new Map<string, ApprovalRow>();

  constructor(db: Database) {
    this.#db = db;
  }

  async get(key: string): Promise<ApprovalRow | undefined> {
    const cache = this.#cache;
    const approval = cache.get(key) ?? (await this.#db.approvals.get(key));
    if (approval) cache.set(key, approval);
    return approval && hasEnded(approval) ? undefined : approval;
  }

  list(): Promise<ApprovalRow[]> {
    return this.#db.approvals.filter((row) => !hasEnded(row)).toArray();
  }

  /** Stores nothing about a skill that has been removed meanwhile. */
  put(approvals: ApprovalRow[]): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', [db.approvals, db.skills, db.userscripts], async () => {
      if (approvals.some((row) => 'endsAt' in row)) await db.approvals.filter(hasEnded).delete();
      for (const approval of approvals) {
        const { skillId: id } = approval.subject;
        if (!id || (await db.skills.get(id)) || (await db.userscripts.get(id))) await db.approvals.put(approval);
      }
    });
  }

  async delete(key: string): Promise<void> {
    await this.#db.approvals.delete(key);
  }

  forgetCache(): void {
    this.#cache = new Map();
  }
}
