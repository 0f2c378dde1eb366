import type { ValueEntries } from '../../core/userscript/model.ts';
import { table } from '../runtime/natives.ts';
import type { ScriptLink } from '../runtime/script.ts';
import type { ScriptError } from '../runtime/script-error.ts';
import type { OnChange, ValueCache } from './value-cache.ts';

type Done = (error?: ScriptError) => void;

/** Past this, writes are merged, so that a loop of them costs a few messages. */
const maxOpenWrites = 8;

/** A skill's values in a Worker: as they were when the run began, with its own writes. No page shares this realm. */
export function createRunValueCache({ call, request }: ScriptLink, onChange: OnChange): ValueCache {
  const stored = table<string>();
  let version = -1;
  let openWrites = 0;
  let unsent = { changes: new Map<string, string | null>(), callbacks: [] as Done[] };

  function send(): void {
    if (openWrites >= maxOpenWrites || unsent.callbacks.length === 0) return;
    const { changes, callbacks } = unsent;
    unsent = { changes: new Map(), callbacks: [] };
    openWrites++;
    const finish: Done = (error) => {
      openWrites--;
      send();
      for (const onDone of callbacks) onDone(error);
    };
    call('values.write', { changes: [...changes], isAwaited: true }, { onValue: () => finish(), onError: finish });
  }

  return {
    stored,
    async watch(): Promise<void> {
      const current = (await request('values.watch', { version })) as { version: number; entries: ValueEntries | null };
      version = current.version;
      if (!current.entries) return;
      for (const key of Object.keys(stored)) delete stored[key];
      for (const [key, json] of current.entries) stored[key] = json;
    },
    write(changes, _, onDone): void {
      // The write may fail, so the next run reads everything again.
      version = -1;
      unsent.callbacks.push(onDone);
      for (const [key, json] of changes) unsent.changes.set(key, json);
      send();
      for (const [key, json] of changes) {
        const before = stored[key];
        if (json === null) delete stored[key];
        else stored[key] = json;
        if (before !== stored[key]) onChange(key, before, stored[key], false);
      }
    },
  };
}
