import type { ValueChanges } from '../../core/userscript/model.ts';
import type { Outcome } from '../runtime/channel.ts';
import {
  addListener,
  afterCurrentCode,
  each,
  pageWindow,
  push,
  removeListener,
  type Table,
  table,
} from '../runtime/natives.ts';
import type { ScriptError } from '../runtime/script-error.ts';

/** It may answer before it returns. */
export type SendWrite = (changes: ValueChanges, isAwaited: boolean, outcome: Outcome<'values.write'>) => void;

export type OnDone = (error?: ScriptError) => void;

/** What one message does to one key. A number is the version in which it was stored. */
export interface Edit {
  key: string;
  json: string | null;
  state: 'open' | 'failed' | number;
  earlier: Edit | undefined;
}

interface Batch {
  edits: Edit[];
  byKey: Table<Edit>;
  size: number;
  awaiting: OnDone[];
  /** Those who do not wait only log a failure, for which one is enough. */
  onUnawaited: OnDone | undefined;
}

interface Hooks {
  send: SendWrite;
  onNew(edit: Edit): void;
  onSettled(edits: Edit[], state: 'failed' | number): void;
}

export interface WriteQueue {
  add(changes: ValueChanges, isAwaited: boolean, onDone: OnDone): void;
  flush(): void;
  /** While the page is being left, no answer will come to send the rest. */
  setHolding(mayHold: boolean): void;
}

/** The page may be about to go, so this much leaves at once, and the end of a loop leaves when the loop ends. */
const maxOpen = { atOnce: 8, size: 500_000, afterLoops: 16 };
/** Writes that each fit in a message must also fit together, and one that is too large must fail alone. */
const maxBatchSize = 8_000_000;

const sizeOf = (key: string, json: string | null | undefined): number =>
  json === undefined ? 0 : key.length + (json?.length ?? 0) + 16;

/** A loop of writes costs a few messages: while some are on their way, the rest is merged. */
export function createWriteQueue({ send, onNew, onSettled }: Hooks): WriteQueue {
  const open = { count: 0, size: 0 };
  let held: Batch | undefined;
  let mayHold = true;

  function flush(): void {
    const batch = held;
    held = undefined;
    if (!batch) return;
    removeListener(pageWindow, 'beforeunload', flush, true);
    const changes: ValueChanges = [];
    each(batch.edits, ({ key, json }) => push(changes, [key, json]));
    open.count++;
    open.size += batch.size;
    const settle = (state: 'failed' | number, error?: ScriptError): void => {
      open.count--;
      open.size -= batch.size;
      flush();
      onSettled(batch.edits, state);
      each(batch.awaiting, (onDone) => onDone(error));
      batch.onUnawaited?.(error);
    };
    send(changes, batch.awaiting.length > 0, { onValue: settle, onError: (error) => settle('failed', error) });
  }

  function growthOf(changes: ValueChanges): number {
    let growth = 0;
    each(changes, (change) => {
      growth += sizeOf(change[0], change[1]) - sizeOf(change[0], held?.byKey[change[0]]?.json);
    });
    return growth;
  }

  /** It leaves with the next answer at the latest. `pagehide` would be too late, as the browser may drop what is sent then. */
  function hold(): void {
    if (open.count < maxOpen.afterLoops) afterCurrentCode(flush);
    else addListener(pageWindow, 'beforeunload', flush, true);
  }

  function add(changes: ValueChanges, isAwaited: boolean, onDone: OnDone): void {
    while (held && held.size + growthOf(changes) > maxBatchSize) flush();
    const isNew = !held;
    const batch = held ?? { edits: [], byKey: table<Edit>(), size: 0, awaiting: [], onUnawaited: undefined };
    batch.size += growthOf(changes);
    held = batch;
    each(changes, (change) => {
      const key = change[0];
      const known = batch.byKey[key];
      if (known) known.json = change[1];
      else {
        const edit: Edit = { key, json: change[1], state: 'open', earlier: undefined };
        batch.byKey[key] = edit;
        push(batch.edits, edit);
        onNew(edit);
      }
    });
    if (isAwaited) push(batch.awaiting, onDone);
    else batch.onUnawaited = onDone;
    const hasRoom = open.count < maxOpen.atOnce && open.size < maxOpen.size;
    if (hasRoom || !mayHold || batch.size > maxBatchSize) flush();
    else if (isNew) hold();
  }

  return {
    add,
    flush,
    setHolding(isAllowed): void {
      mayHold = isAllowed;
    },
  };
}
