import { HostError } from '../../../core/errors.ts';

const rememberedWriters = 1000;

/** How a document numbers a write. */
export interface Numbering {
  writer: string;
  sequence: number;
  /** It has its answer to every write before this one. */
  oldestOpen: number;
}

interface Account {
  lastSequence: number;
  oldestOpen: number;
  /** In the order of their sequence. */
  outcomes: Map<number, Promise<number>>;
}

/** A write can come by port, by the journal and in a retry. It is made once, and every copy ends as the first does. */
export class WriteLedger {
  /** The longest silent first. */
  readonly #accounts = new Map<string, Account>();

  async once(ownerId: string, numbering: Numbering, write: () => Promise<number>): Promise<number> {
    const { writer, sequence, oldestOpen } = numbering;
    // The scripts of a document share its numbers, but only each one's own writes arrive in order.
    const account = this.#accountOf(`${ownerId} ${writer}`);
    account.oldestOpen = Math.max(account.oldestOpen, oldestOpen);
    for (const answered of account.outcomes.keys()) {
      if (answered >= account.oldestOpen) break;
      account.outcomes.delete(answered);
    }

    if (sequence > account.lastSequence) {
      account.lastSequence = sequence;
      account.outcomes.set(sequence, write());
    }
    const outcome = account.outcomes.get(sequence);
    if (outcome) return outcome;
    // A late copy from the journal, for which nobody waits.
    if (sequence < account.oldestOpen) return 0;
    throw new HostError('interrupted', 'The value was not stored, as a later write arrived first. Write it again.');
  }

  #accountOf(key: string): Account {
    const accounts = this.#accounts;
    const account = accounts.get(key) ?? { lastSequence: 0, oldestOpen: 0, outcomes: new Map() };
    accounts.delete(key);
    accounts.set(key, account);
    if (accounts.size > rememberedWriters) accounts.delete(accounts.keys().next().value ?? '');
    return account;
  }
}
