import type { HistoryStore } from '../../store/history.ts';
import type { SettingStore } from '../../store/setting-store.ts';
import type { UserscriptStore } from '../../store/userscript-store.ts';
import type { PrepareDeps } from '../install/libraries.ts';

export interface UserscriptDeps extends PrepareDeps {
  store: UserscriptStore;
  history: HistoryStore;
  settings: SettingStore;
}
