import type { DocumentApis, ToolboxApis } from '../../core/api/toolbox-apis.ts';
import type { McpClient } from '../../core/client/model.ts';
import type { Connection, Handle } from '../../core/rpc/session.ts';
import { Approvals } from '../features/approvals/approvals.ts';
import { Prompts } from '../features/approvals/prompts.ts';
import { OpenedTabs } from '../features/browser/opened-tabs.ts';
import { TabData } from '../features/browser/tab-data.ts';
import { Directory } from '../features/clients/directory.ts';
import { Links } from '../features/clients/links.ts';
import { createBadge } from '../features/documents/badge.ts';
import { Documents } from '../features/documents/documents.ts';
import { Registry } from '../features/registry/registry.ts';
import { Fetches } from '../features/requests/fetches.ts';
import { RunLog } from '../features/runs/run-log.ts';
import { Runs } from '../features/runs/runs.ts';
import { Offers } from '../features/sites/offers.ts';
import { Catalogue } from '../features/skills/catalogue.ts';
import type { SkillDeps } from '../features/skills/deps.ts';
import { Spaces } from '../features/spaces/spaces.ts';
import { Monitors } from '../features/tabs/monitors.ts';
import type { UserscriptDeps } from '../features/userscripts/deps.ts';
import { Values } from '../features/values/values.ts';
import { Workspace } from '../features/workspace/workspace.ts';
import { announce } from '../platform/announce.ts';
import { LookupCache } from '../platform/lookup-cache.ts';
import { connectOffscreen, type DocumentTools } from '../platform/offscreen-clients.ts';
import { OffscreenDocument } from '../platform/offscreen-document.ts';
import { Debugger } from '../platform/tabs/debugger.ts';
import { ApprovalStore } from '../store/approval-store.ts';
import { BackupStore } from '../store/backup-store.ts';
import { type ClientStore, openClientStore } from '../store/client-store.ts';
import { openDatabase, type UserscriptRow } from '../store/database.ts';
import { fileReader } from '../store/rows.ts';
import { openRunStore } from '../store/run-store.ts';
import { SettingStore } from '../store/setting-store.ts';
import { SkillStore } from '../store/skill-store.ts';
import { openSpaceStore } from '../store/space-store.ts';
import { TrashStore } from '../store/trash-store.ts';
import { UserscriptStore } from '../store/userscript-store.ts';
import { ValueStore } from '../store/value-store.ts';

export interface Services {
  skills: SkillDeps;
  userscripts: UserscriptDeps;
  scriptsByToken: LookupCache<UserscriptRow>;
  registry: Registry;
  values: Values;
  documents: Documents;
  recountBadge(tabId: number): void;
  approvals: Approvals;
  approvalStore: ApprovalStore;
  offers: Offers;
  clientStore: ClientStore;
  links: Links;
  directory: Directory;
  spaces: Spaces;
  prompts: Prompts;
  openedTabs: OpenedTabs;
  tabData: TabData;
  tabDebugger: Debugger;
  monitors: Monitors;
  workspace: Workspace;
  fetches: Fetches;
  offscreen: OffscreenDocument;
  documentTools: DocumentTools;
  trash: TrashStore;
  backups: BackupStore;
}

/** Makes each feature once and hands it what it needs. Nothing here waits, as listeners must be added at once. */
export function createServices(
  gate: SkillDeps['gate'],
  clientGate: (client: McpClient, connection: Connection) => Handle,
  onUserScriptsAllowed: () => void,
): Services {
  const db = openDatabase();
  const readFile = fileReader(db);
  const skillStore = new SkillStore(db);
  const userscriptStore = new UserscriptStore(db);
  const valueStore = new ValueStore(db);
  const approvalStore = new ApprovalStore(db);
  const clientStore = openClientStore(db);
  const settings = new SettingStore(db);

  const offscreen = new OffscreenDocument();
  const toolbox = connectOffscreen<ToolboxApis>(offscreen, 'toolbox');
  const prompts = new Prompts();
  const approvals = new Approvals(approvalStore, prompts, async (skillId) => {
    await skillStore.update([skillId], () => ({ hasHadHost: true }));
    catalogue.forgetCache();
  });
  const offers = new Offers(approvalStore);
  const catalogue = new Catalogue(skillStore);
  const directory = new Directory(skillStore);
  const documents = new Documents();
  const scriptsByToken = new LookupCache((token) => userscriptStore.findByToken(token));
  const registry = new Registry({
    store: userscriptStore,
    values: valueStore,
    readFile,
    settings,
    onAllowed: onUserScriptsAllowed,
  });

  const skills: SkillDeps = {
    store: skillStore,
    readFile,
    catalogue,
    approvals,
    runs: new Runs(offscreen),
    runLog: new RunLog(openRunStore(db)),
    toolbox,
    documents,
    offers,
    gate,
    changed(): void {
      catalogue.forgetCache();
      directory.forgetCache();
      approvalStore.forgetCache();
      offers.reconcile().catch(console.error);
      announce('skills');
    },
  };

  return {
    skills,
    userscripts: {
      store: userscriptStore,
      settings,
      readFile,
      toolbox,
      async changed(): Promise<void> {
        scriptsByToken.clear();
        approvalStore.forgetCache();
        await registry.reconcile().finally(() => announce('userscripts'));
      },
    },
    scriptsByToken,
    registry,
    values: new Values(valueStore, documents, registry),
    documents,
    recountBadge: createBadge(documents, settings),
    approvals,
    approvalStore,
    offers,
    clientStore,
    links: new Links(clientStore, clientGate),
    directory,
    spaces: new Spaces(openSpaceStore(db), skills),
    prompts,
    openedTabs: new OpenedTabs(documents),
    tabData: new TabData(),
    tabDebugger: new Debugger(),
    monitors: new Monitors(),
    workspace: new Workspace(),
    fetches: new Fetches(approvals),
    offscreen,
    documentTools: connectOffscreen<DocumentApis>(offscreen, 'document'),
    trash: new TrashStore(db),
    backups: new BackupStore(db),
  };
}
