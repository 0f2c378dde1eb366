import type { Toolbox } from '../../platform/offscreen-clients.ts';
import type { ReadFile } from '../../store/rows.ts';
import type { SkillStore } from '../../store/skill-store.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { RunDeps } from '../runs/start-run.ts';
import type { Offers } from '../sites/offers.ts';
import type { Catalogue } from './catalogue.ts';

export interface SkillDeps extends RunDeps {
  store: SkillStore;
  readFile: ReadFile;
  catalogue: Catalogue;
  approvals: Approvals;
  offers: Offers;
  toolbox: Toolbox;
  /** To be called after every write. */
  changed(): void;
}
