import { type Preferences, preferencesSchema } from '../../core/preferences.ts';
import type { Database } from './database.ts';

export class SettingStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async getPreferences(): Promise<Preferences> {
    return preferencesSchema.parse((await this.#db.settings.get('preferences'))?.value ?? {});
  }

  async setPreferences(value: Preferences): Promise<void> {
    await this.#db.settings.put({ key: 'preferences', value });
  }

  /** The bridge's secret names come from this. It is made once, and never leaves this browser. */
  getSecret(): Promise<string> {
    return this.#getOrAdd('secret', crypto.randomUUID());
  }

  getLastUpdateCheck(): Promise<number> {
    return this.#getOrAdd('lastUpdateCheck', Date.now());
  }

  async setLastUpdateCheck(value: number): Promise<void> {
    await this.#db.settings.put({ key: 'lastUpdateCheck', value });
  }

  #getOrAdd<T>(key: string, value: T): Promise<T> {
    const { settings } = this.#db;
    return this.#db.transaction('rw', settings, async () => {
      const row = await settings.get(key);
      if (!row) await settings.add({ key, value });
      return row ? (row.value as T) : value;
    });
  }
}
