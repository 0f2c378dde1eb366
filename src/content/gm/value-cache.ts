import type { ValueChanges, ValueEntries } from '../../core/userscript/model.ts';
import { each, keys, push, type Table, table } from '../runtime/natives.ts';
import { createWriteQueue, type Edit, type OnDone, type SendWrite, type WriteQueue } from './write-queue.ts';

export type OnChange = (key: string, before: string | undefined, after: string | undefined, isRemote: boolean) => void;

export interface ValueCache {
  /** JSON text by key, as the script sees it. */
  stored: Table<string>;
  /** The version of the store that it has seen whole, or -1. */
  knownVersion(): number;
  /** Starts over from these values. No listener hears of it. */
  load(version: number, entries: ValueEntries): void;
  /** Takes all the values, and tells listeners of those that differ. */
  catchUp(version: number, entries: ValueEntries): void;
  /** Takes changes that have been stored. An echo is of a write that was made here. */
  hear(version: number, changes: ValueChanges, isEcho: boolean): void;
  write(changes: ValueChanges, isAwaited: boolean, onDone: OnDone): void;
  queue: Pick<WriteQueue, 'flush' | 'setHolding'>;
}

/** A key with a write on its way, and what the store is last known to hold for it. */
interface Unsettled {
  last: Edit | undefined;
  json: string | null;
  version: number;
}

/**
 * The values of one owner, in a document or a Worker. A write shows at once, and hides what the store says of its keys
 * until it is answered. Then each key shows what is really stored, whether the write failed or another overtook it.
 */
export function createValueCache(send: SendWrite, onChange: OnChange): ValueCache {
  const stored = table<string>();
  const unsettled = table<Unsettled>();
  let knownVersion = -1;
  let answeredVersion = -1;

  function show(key: string, json: string | null, isRemote: boolean): void {
    const before = stored[key];
    if (json === null) delete stored[key];
    else stored[key] = json;
    if (before !== stored[key]) onChange(key, before, stored[key], isRemote);
  }

  function showLatest(key: string, isRemote: boolean): void {
    const held = unsettled[key];
    if (!held) return;
    while (held.last?.state === 'failed') held.last = held.last.earlier;
    const { last } = held;
    if (last?.state !== 'open') delete unsettled[key];
    // Writes that share a version are echoed in their order, so there the echo knows best.
    const isLatest = last && (last.state === 'open' || (last.state as number) > held.version);
    show(key, isLatest ? last.json : held.json, isRemote);
  }

  function hear(version: number, changes: ValueChanges, isEcho: boolean): void {
    knownVersion = version;
    each(changes, (change) => {
      const held = unsettled[change[0]];
      if (!held) {
        // The echo of a write that came by the journal can be later than its answer.
        if (!isEcho || version > answeredVersion) show(change[0], change[1], true);
      } else if (version >= held.version) {
        held.json = change[1];
        held.version = version;
      }
    });
  }

  const queue = createWriteQueue({
    send,
    onNew(edit): void {
      const held = unsettled[edit.key] ?? { last: undefined, json: stored[edit.key] ?? null, version: -1 };
      unsettled[edit.key] = held;
      edit.earlier = held.last;
      held.last = edit;
    },
    onSettled(edits, state): void {
      if (state !== 'failed' && state > answeredVersion) answeredVersion = state;
      each(edits, (edit) => {
        edit.state = state;
        if (state !== 'failed') edit.earlier = undefined;
      });
      each(edits, ({ key }) => showLatest(key, true));
    },
  });

  return {
    stored,
    hear,
    queue,
    write(changes, isAwaited, onDone): void {
      // Other writers may share the version that this write gets.
      knownVersion = -1;
      // Before any listener, whose own writes must follow this one.
      queue.add(changes, isAwaited, onDone);
      each(changes, (change) => showLatest(change[0], false));
    },
    knownVersion: () => knownVersion,
    load(version, entries): void {
      knownVersion = version;
      each(keys(stored), (key) => key in unsettled || delete stored[key]);
      each(entries, (entry) => {
        const held = unsettled[entry[0]];
        if (held) held.json = entry[1];
        else stored[entry[0]] = entry[1];
      });
    },
    catchUp(version, entries): void {
      const present = table<true>();
      each(entries, (entry) => {
        present[entry[0]] = true;
      });
      const changes: ValueChanges = entries;
      each(keys({ ...stored, ...unsettled }), (key) => key in present || push(changes, [key, null]));
      hear(version, changes, false);
    },
  };
}
