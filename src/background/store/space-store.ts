import type { Database } from './database.ts';
import { SettingRow } from './setting-row.ts';

export interface SpaceRow {
  name: string;
  /** Of the index itself. */
  url: string;
  header?: [name: string, value: string];
  /** By the name in the index: the skill, and the digests of its downloads, the current one last. */
  fetched: Map<string, { skillId: string; digests: string[] }>;
  refreshedAt: number;
  problems: string[];
}

export type SpaceStore = SettingRow<SpaceRow[]>;

export const openSpaceStore = (db: Database): SpaceStore => new SettingRow<SpaceRow[]>(db, 'spaces', []);
