import type { Toolbox } from '../../platform/offscreen-clients.ts';
import type { ReadFile } from '../../store/rows.ts';
import type { SettingStore } from '../../store/setting-store.ts';
import type { UserscriptStore } from '../../store/userscript-store.ts';

export interface UserscriptDeps {
  store: UserscriptStore;
  settings: SettingStore;
  readFile: ReadFile;
  toolbox: Toolbox;
  /** To be awaited after every write. It ends once the next page load will obey the change. */
  changed(): Promise<void>;
}
