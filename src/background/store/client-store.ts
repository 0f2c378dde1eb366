import { HostError } from '../../core/errors.ts';
import type { ClientRow, Database } from './schema.ts';

export interface LinkState {
  /** Chosen with the first key, and the same in all, so that two profiles seldom dial each other's commands. */
  firstPort: number;
  lastRevokedAt?: number;
}

/** The MCP clients that hold a key. */
export class ClientStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The oldest first. */
  list(): Promise<ClientRow[]> {
    return this.#db.clients.toCollection().sortBy('createdAt');
  }

  find(id: string): Promise<ClientRow | undefined> {
    return this.#db.clients.get(id);
  }

  /** Missing until the first key is made. */
  async getLinkState(): Promise<LinkState | undefined> {
    return (await this.#db.settings.get('link'))?.value as LinkState | undefined;
  }

  /** Gives the first port, which is `proposedPort` for the first client only. */
  add(client: ClientRow, proposedPort: number): Promise<number> {
    const db = this.#db;
    return db.transaction('rw', [db.clients, db.settings], async () => {
      // A prompt names its caller, which must leave no doubt.
      if (await db.clients.get({ name: client.name }))
        throw new HostError('validation', `There is a client called "${client.name}" already. Choose another name.`);
      const value = (await this.getLinkState()) ?? { firstPort: proposedPort };
      await db.settings.put({ key: 'link', value });
      await db.clients.add(client);
      return value.firstPort;
    });
  }

  /** With its approvals. */
  delete(id: string): Promise<void> {
    const db = this.#db;
    return db.transaction('rw', [db.clients, db.settings, db.approvals], async () => {
      if (!(await this.find(id))) return;
      await db.clients.delete(id);
      await db.approvals.where({ callerId: id }).delete();
      await db.settings.put({ key: 'link', value: { ...(await this.getLinkState()), lastRevokedAt: Date.now() } });
    });
  }
}
