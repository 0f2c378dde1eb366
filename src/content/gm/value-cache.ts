import type { ValueChanges } from '../../core/userscript/model.ts';
import { each, keys, push, type Table, table, writeLog } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';
import type { ScriptError } from '../runtime/script-error.ts';

export type OnChange = (key: string, before: string | undefined, after: string | undefined, isRemote: boolean) => void;

export interface ValueCache {
  /** JSON text by key. */
  stored: Table<string>;
  /** Asks for the current values. In a document, it also asks for later changes, and tells the relay when a waiting script can start. */
  watch(): void | Promise<void>;
  write(changes: ValueChanges, isAwaited: boolean, onDone: (error?: ScriptError) => void): void;
}

/** Reading values can safely be tried again, should the service worker stop just then. */
const maxAttempts = 3;

/** A script's values in this document. A write shows here at once, and the service worker decides the order. */
export function createValueCache(script: Script, onChange: OnChange): ValueCache {
  const { values, announcement } = script.launch;
  const stored = table<string>();
  /** Our writes that the service worker has not echoed yet. They will overwrite whatever it says before then. */
  let unconfirmed = table<number>();
  let version = values?.version ?? -1;
  each(values?.entries ?? [], (entry) => {
    stored[entry[0]] = entry[1];
  });

  function store(key: string, json: string | null, isRemote: boolean): void {
    const before = stored[key];
    if (json === null) delete stored[key];
    else stored[key] = json;
    if (before !== stored[key]) onChange(key, before, stored[key], isRemote);
  }

  function count(changes: ValueChanges, step: number): void {
    each(changes, (change) => {
      const left = (unconfirmed[change[0]] ?? 0) + step;
      if (left > 0) unconfirmed[change[0]] = left;
      else delete unconfirmed[change[0]];
    });
  }

  function receive(changes: ValueChanges): void {
    each(changes, (change) => change[0] in unconfirmed || store(change[0], change[1], true));
  }

  function watch(attempt = 1): void {
    script.call(
      'values.watch',
      { version },
      {
        onValue(current): void {
          version = current.version;
          if (current.entries) receive(withDeletions(current.entries));
          script.channel.send({ type: 'ready', token: announcement.token, canRun: true });
        },
        onError({ code, message }): void {
          if (code === 'interrupted' && attempt < maxAttempts) watch(attempt + 1);
          else {
            writeLog(`The values of "${script.launch.info.script.name}" cannot be read: ${message}`);
            script.channel.send({ type: 'ready', token: announcement.token, canRun: false });
          }
        },
      },
    );
  }

  function withDeletions(entries: ValueChanges): ValueChanges {
    const present = table<true>();
    each(entries, (entry) => {
      present[entry[0]] = true;
    });
    each(keys(stored), (key) => key in present || push(entries, [key, null]));
    return entries;
  }

  script.on('values', (event) => {
    version = event.version;
    receive(event.changes);
  });
  script.on('values-echo', (event) => {
    version = event.version;
    count(event.changes, -1);
  });
  script.on('resume', () => {
    // Their echoes came while the page was away.
    unconfirmed = table();
    if (values) watch();
  });

  return {
    stored,
    watch,
    write(changes, isAwaited, onDone): void {
      count(changes, 1);
      script.call(
        'values.write',
        { changes, isAwaited },
        {
          onValue: () => onDone(),
          onError(error): void {
            count(changes, -1);
            onDone(error);
          },
        },
      );
      each(changes, (change) => store(change[0], change[1], false));
    },
  };
}
