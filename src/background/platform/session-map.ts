import browser from 'webextension-polyfill';

/** A map that outlives the service worker, but not the browser. */
export class SessionMap<Value> {
  readonly #prefix: string;
  #entries: Promise<Map<string, Value>> | undefined;

  constructor(name: string) {
    this.#prefix = `${name} `;
  }

  read(): Promise<ReadonlyMap<string, Value>> {
    return this.#load();
  }

  async set(key: string, value: Value): Promise<void> {
    (await this.#load()).set(key, value);
    await browser.storage.session.set({ [this.#prefix + key]: value });
  }

  async delete(key: string): Promise<void> {
    if ((await this.#load()).delete(key)) await browser.storage.session.remove(this.#prefix + key);
  }

  /** Listening for closed tabs would wake the service worker for each, so their entries are swept up instead. */
  async dropClosedTabs(tabIdOf: (value: Value) => number): Promise<void> {
    const entries = [...(await this.#load())];
    const open = new Set((await browser.tabs.query({})).map(({ id }) => id));
    for (const [key, value] of entries) if (!open.has(tabIdOf(value))) await this.delete(key);
  }

  #load(): Promise<Map<string, Value>> {
    this.#entries ??= browser.storage.session.get(null).then((all) => {
      const own = Object.entries(all).filter(([key]) => key.startsWith(this.#prefix));
      return new Map(own.map(([key, value]) => [key.slice(this.#prefix.length), value as Value]));
    });
    return this.#entries;
  }
}
