import type { ScriptApis } from '../../core/api/script-apis.ts';
import { HostError } from '../../core/errors.ts';
import { type JournalEntry, journalEventName } from '../../core/protocol/journal.ts';
import type { Client } from '../../core/rpc/client.ts';

export type WriteValues = (token: string, input: object) => Promise<unknown>;
export type Journal = (writes: JournalEntry['writes']) => void;

const maxAttempts = 3;

/** To be called before any script runs, since one in an isolated world could listen for this. */
export function openJournal(): Journal {
  const name = journalEventName(chrome.runtime);
  const url = location.href;
  const node = document.createTextNode('');
  window.dispatchEvent(new MouseEvent(name, { relatedTarget: node }));
  return (writes) => node.dispatchEvent(new CustomEvent<JournalEntry>(name, { detail: { url, writes } }));
}

/** Sees each write through: it is numbered, so it can be sent again or put in the journal without counting twice. */
export function createValueWriter(client: Client<ScriptApis>, journal: Journal, writer: string): WriteValues {
  const atRisk: JournalEntry['writes'] = [];
  let sequence = 0;

  return async (token, given) => {
    const write = { token, input: { ...given, writer, sequence: ++sequence } };
    if (!client.hasHeardBack() && atRisk.push(write) === 1) queueMicrotask(() => journal(atRisk.splice(0)));
    for (let attempt = 1; ; attempt++) {
      try {
        return await client.forward('values.write', write.input, { token });
      } catch (error) {
        if (attempt === maxAttempts || !(error instanceof HostError) || error.code !== 'interrupted') throw error;
      }
    }
  };
}
