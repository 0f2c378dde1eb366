import type { ScriptApis } from '../../core/api/script-apis.ts';
import { HostError } from '../../core/errors.ts';
import { type JournalEntry, journalEventName } from '../../core/protocol/journal.ts';
import type { Client } from '../../core/rpc/client.ts';

export type WriteValues = (token: string, input: object) => Promise<unknown>;

const maxAttempts = 3;

/** Sees each write through: it is numbered, so it can be sent again or put in the journal without counting twice. */
export function createValueWriter(client: Client<ScriptApis>, writer: string): WriteValues {
  const url = location.href;
  /** Neither answered nor in the journal. */
  const atRisk = new Set<JournalEntry['writes'][number]>();
  let sequence = 0;

  function journal(): void {
    if (atRisk.size === 0 || client.hasHeardBack()) return;
    const event = new CustomEvent<JournalEntry>(journalEventName(chrome.runtime), {
      detail: { url, writes: [...atRisk] },
      cancelable: true,
    });
    if (!window.dispatchEvent(event)) atRisk.clear();
  }
  // A script can write at document start before the journal's content script is there.
  window.addEventListener('pagehide', journal, true);

  return async (token, given) => {
    const write = { token, input: { ...given, writer, sequence: ++sequence } };
    atRisk.add(write);
    if (atRisk.size === 1) queueMicrotask(journal);
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          return await client.forward('values.write', write.input, { token });
        } catch (error) {
          if (attempt === maxAttempts || !(error instanceof HostError) || error.code !== 'interrupted') throw error;
        }
      }
    } finally {
      atRisk.delete(write);
    }
  };
}
