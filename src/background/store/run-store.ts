import type { RunRecord } from '../../core/run.ts';
import type { Database } from './database.ts';

/** The log is bounded, so it is one row: a burst of calls costs one write. */
const key = 'runLog';

export class RunStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async read(): Promise<RunRecord[]> {
    return ((await this.#db.settings.get(key))?.value ?? []) as RunRecord[];
  }

  async write(value: RunRecord[]): Promise<void> {
    await this.#db.settings.put({ key, value });
  }
}
