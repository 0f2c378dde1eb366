import { toWire } from '../../core/errors.ts';
import { limits } from '../../core/limits.ts';
import { assertValuesSendable } from '../../core/sendable.ts';
import type { Outcome } from '../runtime/channel.ts';
import type { ScriptLink } from '../runtime/script.ts';
import { toError } from '../runtime/script-error.ts';
import type { SendWrite } from './value-cache.ts';

interface Merged {
  changes: Map<string, string | null>;
  size: number;
  outcomes: Outcome<'values.write'>[];
}

const maxOpenWrites = 8;
/** Writes that each fit in a message must also fit together. */
const maxMergedSize = limits.valueBytes / 2;

const sizeOf = (key: string, json: string | null | undefined): number =>
  json === undefined ? 0 : key.length + (json?.length ?? 0) + 16;

/** Sends a run's writes so that a loop of them costs a few messages. Only for a Worker, whose realm no page shares. */
export function mergeWrites(call: ScriptLink['call']): SendWrite {
  const waiting: Merged[] = [];
  let openWrites = 0;

  function sendNext(): void {
    const next = openWrites < maxOpenWrites && waiting.shift();
    if (!next) return;
    openWrites++;
    const finish = (tell: (outcome: Outcome<'values.write'>) => void): void => {
      openWrites--;
      sendNext();
      for (const outcome of next.outcomes) tell(outcome);
    };
    call(
      'values.write',
      { changes: [...next.changes], isAwaited: true },
      {
        onValue: (version) => finish(({ onValue }) => onValue(version)),
        onError: (error) => finish(({ onError }) => onError(error)),
      },
    );
  }

  return (changes, isAwaited, outcome) => {
    try {
      // Once merged, it would take other writes down with it.
      assertValuesSendable({ changes, isAwaited });
    } catch (error) {
      outcome.onError(toError(toWire(error)));
      return;
    }
    const growthOf = (merged: Merged | undefined): number =>
      changes.reduce((sum, [key, json]) => sum + sizeOf(key, json) - sizeOf(key, merged?.changes.get(key)), 0);
    let last = waiting.at(-1);
    if (!last || last.size + growthOf(last) > maxMergedSize) {
      last = { changes: new Map(), size: 0, outcomes: [] };
      waiting.push(last);
    }
    last.size += growthOf(last);
    for (const [key, json] of changes) last.changes.set(key, json);
    last.outcomes.push(outcome);
    sendNext();
  };
}
