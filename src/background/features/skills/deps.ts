import type { Dispatch } from '../../../core/api/contract.ts';
import type { Toolbox } from '../../platform/offscreen-clients.ts';
import type { ReadFile } from '../../store/rows.ts';
import type { SkillStore } from '../../store/skill-store.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { ScriptCaller } from '../caller.ts';
import type { Documents } from '../documents/documents.ts';
import type { RunLog } from '../runs/run-log.ts';
import type { Runs } from '../runs/runs.ts';
import type { Catalogue } from './catalogue.ts';

export interface SkillDeps {
  store: SkillStore;
  readFile: ReadFile;
  catalogue: Catalogue;
  approvals: Approvals;
  runs: Runs;
  runLog: RunLog;
  toolbox: Toolbox;
  documents: Documents;
  /** Where the calls of a run go. */
  gate: Dispatch<{ caller: ScriptCaller }>;
  /** To be called after every write. */
  changed(): void;
}
