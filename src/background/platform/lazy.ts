/** Reads a value when it is first needed. A failure is not remembered, as its cause may pass. */
export class Lazy<Value> {
  readonly #read: () => Promise<Value>;
  #value: Promise<Value> | undefined;

  constructor(read: () => Promise<Value>) {
    this.#read = read;
  }

  get(): Promise<Value> {
    this.#value ??= this.#read().catch((error: unknown) => {
      this.forget();
      throw error;
    });
    return this.#value;
  }

  forget(): void {
    this.#value = undefined;
  }
}
