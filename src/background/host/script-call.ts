import type { ScriptCaller } from '../features/caller.ts';
import type { UserscriptRow } from '../store/database.ts';

/** What a handler knows of a script's call beside its input. */
export interface ScriptCall {
  caller: ScriptCaller;
  /** Missing for a run. */
  userscript?: UserscriptRow;
}
