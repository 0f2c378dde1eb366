import { defaultPreferences, type Preferences } from '../../core/preferences.ts';
import type { Database } from './schema.ts';

export interface UpdateRound {
  /** Of the last check of everything. */
  checkedAt: number;
  /** Set while checks fail: when to try those again, and how often that has been done. */
  retry?: { at: number; count: number };
}

export class SettingStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async getPreferences(): Promise<Preferences> {
    return { ...defaultPreferences, ...((await this.#db.settings.get('preferences'))?.value as Partial<Preferences>) };
  }

  changePreferences(change: (current: Preferences) => Partial<Preferences>): Promise<void> {
    const { settings } = this.#db;
    return this.#db.transaction('rw', settings, async () => {
      const current = await this.getPreferences();
      await settings.put({ key: 'preferences', value: { ...current, ...change(current) } });
    });
  }

  /** The bridge's secret names come from this. It is made once, and never leaves this browser. */
  getSecret(): Promise<string> {
    return this.#getOrAdd('secret', crypto.randomUUID());
  }

  getUpdateRound(): Promise<UpdateRound> {
    return this.#getOrAdd('updateRound', { checkedAt: Date.now() });
  }

  async setUpdateRound(value: UpdateRound): Promise<void> {
    await this.#db.settings.put({ key: 'updateRound', value });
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
