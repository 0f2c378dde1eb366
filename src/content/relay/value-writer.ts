import type { ScriptApis } from '../../core/api/script-apis.ts';
import { HostError } from '../../core/errors.ts';
import type { JournalEntry } from '../../core/protocol/journal.ts';
import type { Client } from '../../core/rpc/client.ts';
import type { Journal } from './open-journal.ts';

export type WriteValues = (token: string, input: object) => Promise<unknown>;

type Write = JournalEntry['writes'][number];

const maxAttempts = 3;

/** Sees each write through: it is numbered, so it can be sent again or put in the journal without counting twice. */
export function createValueWriter(
  client: Client<ScriptApis>,
  journal: Journal | undefined,
  writer: string,
): WriteValues {
  const atRisk = new Set<Write>();
  const open = new Set<number>();
  let lastSequence = 0;
  let oldestOpen = 1;

  function fillJournal(): void {
    if (atRisk.size > 0) journal?.([...atRisk]);
    atRisk.clear();
  }

  function noteRisk(write: Write): void {
    // The second microtask comes after the port has refused what it cannot send, which must not be stored either.
    if (atRisk.add(write).size === 1) queueMicrotask(() => queueMicrotask(fillJournal));
  }

  return async (token, given) => {
    const sequence = ++lastSequence;
    const write = { token, input: { ...given, writer, sequence, oldestOpen } };
    open.add(sequence);
    try {
      for (let attempt = 1; ; attempt++) {
        // At every attempt, or a later write would overtake this one by way of the journal.
        if (!client.hasHeardBack()) noteRisk(write);
        try {
          return await client.forward('values.write', write.input, { token });
        } catch (error) {
          if (attempt === maxAttempts || !(error instanceof HostError) || error.code !== 'interrupted') throw error;
        }
      }
    } finally {
      atRisk.delete(write);
      open.delete(sequence);
      while (oldestOpen <= lastSequence && !open.has(oldestOpen)) oldestOpen++;
    }
  };
}
