import { HostError } from '../../../core/errors.ts';
import type { ValueChanges, ValueEntries } from '../../../core/userscript/model.ts';
import { announce } from '../../platform/announce.ts';
import { createSerial } from '../../platform/serial.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import type { StoredValues, ValueStore } from '../../store/value-store.ts';
import type { Address } from '../caller.ts';
import type { Documents } from '../documents/documents.ts';
import { embedsValues } from '../registry/registration.ts';
import type { Registry } from '../registry/registry.ts';

/** Changing a registration is costly for the whole browser, and some scripts write on every scroll. */
const refreshGapMs = 500;
const rememberedWriters = 1000;

interface Read {
  id: string;
  address: Address;
  knownVersion: number;
}

interface Write {
  script: UserscriptRow;
  changes: ValueChanges;
  /** The document that wrote, if any did. */
  writer?: string;
}

/** Puts reads and writes in one order, so that a page load sees every write that arrived before it. */
export class Values {
  readonly #store: ValueStore;
  readonly #documents: Documents;
  readonly #registry: Registry;
  readonly #inTurn = createSerial();
  /** The writes that wait for their turn, and will share a transaction. */
  #batch: { writes: Write[]; done: Promise<void> } | undefined;
  /** Likewise the reads, as a page asks for the values of all its scripts at once. */
  #reading: { reads: Read[]; done: Promise<StoredValues[]> } | undefined;
  /** Scripts that were refreshed a moment ago, and whether they have been written to since. */
  readonly #cooling = new Map<string, boolean>();

  /** The number of each document's last write, the longest silent first. */
  readonly #lastWrites = new Map<string, number>();

  constructor(store: ValueStore, documents: Documents, registry: Registry) {
    this.#store = store;
    this.#documents = documents;
    this.#registry = registry;
  }

  async list(userscriptId: string): Promise<ValueEntries> {
    return (await this.#store.read(userscriptId)).entries ?? [];
  }

  async watch(script: UserscriptRow, address: Address, knownVersion: number): Promise<StoredValues> {
    this.#batch = undefined;
    const reads: Read[] = [];
    this.#reading ??= { reads, done: this.#inTurn(() => this.#read(reads)) };
    const index = this.#reading.reads.push({ id: script.id, address, knownVersion }) - 1;
    const current = (await this.#reading.done)[index] as StoredValues;
    // The service worker may have stopped between a write and its refresh.
    if (current.entries && embedsValues(script)) this.#refreshSoon(script.id);
    return current;
  }

  /** A run reads its skill's values as it starts, and hears of no changes. */
  readOfSkill(skillId: string, knownVersion: number): Promise<StoredValues> {
    return this.#store.read(skillId, knownVersion);
  }

  async writeOfSkill(skillId: string, changes: ValueChanges): Promise<void> {
    assertJson(changes);
    await this.#store.write(new Map([[skillId, changes]]));
    announce('values');
  }

  /** A change that the user makes. `script` is set where the owner is a userscript. */
  edit(ownerId: string, script: UserscriptRow | undefined, changes: ValueChanges): Promise<void> {
    return script ? this.write({ script, changes }, true) : this.writeOfSkill(ownerId, changes);
  }

  /** A write can come both by port and by the journal, and the second must not undo a later one. */
  isNew(writer: string, sequence: number): boolean {
    if (sequence <= (this.#lastWrites.get(writer) ?? 0)) return false;
    this.#lastWrites.delete(writer);
    this.#lastWrites.set(writer, sequence);
    if (this.#lastWrites.size > rememberedWriters) this.#lastWrites.delete(this.#lastWrites.keys().next().value ?? '');
    return true;
  }

  async write(write: Write, isAwaited: boolean): Promise<void> {
    assertJson(write.changes);
    this.#reading = undefined;
    const writes: Write[] = [];
    this.#batch ??= { writes, done: this.#inTurn(() => this.#commit(writes)) };
    this.#batch.writes.push(write);
    await this.#batch.done;

    if (!embedsValues(write.script)) return;
    if (isAwaited) await this.#registry.refreshValues(write.script.id);
    else this.#refreshSoon(write.script.id);
  }

  async #read(reads: Read[]): Promise<StoredValues[]> {
    if (this.#reading?.reads === reads) this.#reading = undefined;
    const [current] = await Promise.all([
      this.#store.readMany(reads),
      ...reads.map(({ address }) => this.#documents.remember(address, true)),
    ]);
    return current;
  }

  async #commit(writes: Write[]): Promise<void> {
    if (this.#batch?.writes === writes) this.#batch = undefined;
    const byScript = Map.groupBy(
      writes.filter(({ changes }) => changes.length > 0),
      ({ script }) => script.id,
    );
    const versions = await this.#store.write(
      new Map(Array.from(byScript, ([id, own]) => [id, own.flatMap(({ changes }) => changes)])),
    );

    for (const [id, own] of byScript) {
      const version = versions.get(id) ?? 0;
      for (const watcher of await this.#documents.watchersOf((own[0] as Write).script.token)) {
        for (const { changes, writer = '' } of own)
          this.#documents.notify(watcher, { type: 'values', version, writer, changes });
      }
    }
    announce('values');
  }

  #refreshSoon(id: string): void {
    if (this.#cooling.has(id)) {
      this.#cooling.set(id, true);
      return;
    }
    this.#cooling.set(id, false);
    this.#registry.refreshValues(id).catch(console.error);
    setTimeout(() => {
      const isStale = this.#cooling.get(id);
      this.#cooling.delete(id);
      if (isStale) this.#refreshSoon(id);
    }, refreshGapMs);
  }
}

export function assertJson(changes: ValueChanges): void {
  for (const [key, json] of changes) {
    try {
      JSON.parse(json ?? 'null');
    } catch {
      throw new HostError('validation', `The value of "${key}" is not JSON. Put text in double quotes.`);
    }
  }
}
