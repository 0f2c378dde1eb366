import type { Program } from '../../../core/protocol/supervisor.ts';
import type { RunRecord } from '../../../core/run.ts';
import type { ConfigValues } from '../../../core/skill/model.ts';
import type { LoadedSkill } from '../skills/catalogue.ts';

/** Code that can run in the sandbox. It need not be a skill's. */
export interface Runnable {
  owner: RunRecord['owner'];
  scriptName: string;
  revisionId: string;
  /** Changes when no warm Worker may be used again. */
  generation: number;
  grants: readonly string[];
  connects: readonly string[];
  timeoutSeconds: number;
  /** Masked in its output and errors. */
  secrets: ConfigValues;
  /** The owner of the stored values that it reads and writes. */
  valuesId: string;
  /** Called only when the sandbox has no Worker for it. */
  loadProgram(): Promise<Program>;
  skill?: LoadedSkill;
}
