import type { Call, ScriptCaller } from '../features/caller.ts';

/** What a handler knows of a script's call beside its input. */
export type ScriptCall = Call<ScriptCaller>;
