import type { Database } from './database.ts';

/** A value that is read and changed as a whole. No backup holds it. */
export class SettingRow<Value> {
  readonly #db: Database;
  readonly #key: string;
  readonly #initial: Value;

  constructor(db: Database, key: string, initial: Value) {
    this.#db = db;
    this.#key = key;
    this.#initial = initial;
  }

  async get(): Promise<Value> {
    return ((await this.#db.settings.get(this.#key))?.value as Value | undefined) ?? this.#initial;
  }

  async set(value: Value): Promise<void> {
    await this.#db.settings.put({ key: this.#key, value });
  }

  update<Next extends Value>(change: (value: Value) => Next): Promise<Next> {
    return this.#db.transaction('rw', this.#db.settings, async () => {
      const value = change(await this.get());
      await this.set(value);
      return value;
    });
  }
}
