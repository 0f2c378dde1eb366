import type { RunRecord } from '../../core/run.ts';
import type { Database } from './database.ts';
import { SettingRow } from './setting-row.ts';

/** The log is bounded, so it is one row: a burst of calls costs one write. */
export type RunStore = SettingRow<RunRecord[]>;

export const openRunStore = (db: Database): RunStore => new SettingRow<RunRecord[]>(db, 'runLog', []);
