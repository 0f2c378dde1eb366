import type { RunRecord } from '../../core/run.ts';
import type { Database } from './schema.ts';

export class RunStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The first to end first. */
  async list(): Promise<RunRecord[]> {
    const endOf = ({ startedAt, durationMs = 0 }: RunRecord): number => startedAt + durationMs;
    return (await this.#db.runs.toArray()).sort((a, b) => endOf(a) - endOf(b));
  }

  write(changed: RunRecord[], droppedIds: string[]): Promise<void> {
    const { runs } = this.#db;
    return this.#db.transaction('rw', runs, async () => {
      await Promise.all([runs.bulkDelete(droppedIds), runs.bulkPut(changed)]);
    });
  }
}
