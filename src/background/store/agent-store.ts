import type { SigningKey } from '../../core/agent/link.ts';
import type { Agent } from '../../core/agent/model.ts';
import type { Database } from './database.ts';
import { SettingRow } from './setting-row.ts';

export interface AgentRow extends Agent {
  key: SigningKey;
}

export interface AgentState {
  agents: AgentRow[];
  /** Chosen with the first key, and the same in all, so that two profiles seldom dial each other's commands. */
  firstPort?: number;
  lastRevokedAt?: number;
}

export type AgentStore = SettingRow<AgentState>;

export const openAgentStore = (db: Database): AgentStore => new SettingRow<AgentState>(db, 'agents', { agents: [] });
