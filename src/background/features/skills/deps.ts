import type { Toolbox } from '../../platform/toolbox.ts';
import type { SkillStore } from '../../store/skill-store.ts';
import type { TrashStore } from '../../store/trash-store.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { Runs } from '../runs/runs.ts';
import type { Catalogue } from './catalogue.ts';

export interface SkillDeps {
  store: SkillStore;
  trash: TrashStore;
  catalogue: Catalogue;
  approvals: Approvals;
  runs: Runs;
  toolbox: Toolbox;
  /** To be called after every write. */
  changed(): void;
}
