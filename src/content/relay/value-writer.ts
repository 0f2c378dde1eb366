import type { ScriptApis } from '../../core/api/script-apis.ts';
import { HostError } from '../../core/errors.ts';
import type { JournalEntry } from '../../core/protocol/journal.ts';
import type { Client } from '../../core/rpc/client.ts';
import type { Journal } from './open-journal.ts';

export type WriteValues = (token: string, input: object) => Promise<unknown>;

const maxAttempts = 3;

/** Sees each write through: it is numbered, so it can be sent again or put in the journal without counting twice. */
export function createValueWriter(
  client: Client<ScriptApis>,
  journal: Journal | undefined,
  writer: string,
): WriteValues {
  const atRisk: JournalEntry['writes'] = [];
  let sequence = 0;

  return async (token, given) => {
    const write = { token, input: { ...given, writer, sequence: ++sequence } };
    if (!client.hasHeardBack() && atRisk.push(write) === 1) queueMicrotask(() => journal?.(atRisk.splice(0)));
    for (let attempt = 1; ; attempt++) {
      try {
        return await client.forward('values.write', write.input, { token });
      } catch (error) {
        if (attempt === maxAttempts || !(error instanceof HostError) || error.code !== 'interrupted') throw error;
      }
    }
  };
}
