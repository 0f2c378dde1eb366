import type { SigningKey } from '../../core/client/link.ts';
import type { McpClient } from '../../core/client/model.ts';
import type { Database } from './database.ts';
import { SettingRow } from './setting-row.ts';

export interface ClientRow extends McpClient {
  key: SigningKey;
}

export interface ClientState {
  clients: ClientRow[];
  /** Chosen with the first key, and the same in all, so that two profiles seldom dial each other's commands. */
  firstPort?: number;
  lastRevokedAt?: number;
}

export type ClientStore = SettingRow<ClientState>;

export const openClientStore = (db: Database): ClientStore =>
  new SettingRow<ClientState>(db, 'agents', { clients: [] });
