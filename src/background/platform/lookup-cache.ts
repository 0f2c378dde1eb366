/** Remembers what was found, and neither a miss nor a failure, so that made-up keys take no memory. */
export class LookupCache<Value> {
  readonly #found = new Map<string, Promise<Value | undefined>>();
  readonly #read: (key: string) => Promise<Value | undefined>;

  constructor(read: (key: string) => Promise<Value | undefined>) {
    this.#read = read;
  }

  get(key: string): Promise<Value | undefined> {
    const cached = this.#found.get(key);
    if (cached) return cached;
    const loading = this.#read(key);
    const forget = (): boolean => this.#found.delete(key);
    this.#found.set(key, loading);
    loading.then((value) => value || forget(), forget);
    return loading;
  }

  clear(): void {
    this.#found.clear();
  }
}
