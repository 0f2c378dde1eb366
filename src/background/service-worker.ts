import browser from 'webextension-polyfill';
import { Approvals } from './features/approvals/approvals.ts';
import { Prompts } from './features/approvals/prompts.ts';
import { Runs } from './features/runs/runs.ts';
import { Catalogue } from './features/skills/catalogue.ts';
import type { SkillDeps } from './features/skills/deps.ts';
import { probeAlarm, Registry } from './features/userscripts/registry.ts';
import { Userscripts } from './features/userscripts/userscripts.ts';
import { createPageDispatch } from './host/page-handlers.ts';
import { createScriptGate } from './host/script-gate.ts';
import { announce } from './platform/announce.ts';
import { redirectInstallLinks } from './platform/install-links.ts';
import { OffscreenDocument } from './platform/offscreen-document.ts';
import { connectToolbox } from './platform/toolbox.ts';
import { serveOwnPage } from './routes/page-port.ts';
import { serveUserscript } from './routes/userscript-port.ts';
import { ApprovalStore } from './store/approval-store.ts';
import { openDatabase } from './store/database.ts';
import { SkillStore } from './store/skill-store.ts';
import { TrashStore } from './store/trash-store.ts';
import { UserscriptStore } from './store/userscript-store.ts';

const db = openDatabase();
const skillStore = new SkillStore(db);
const userscriptStore = new UserscriptStore(db);
const approvalStore = new ApprovalStore(db);
const trash = new TrashStore(db);

const offscreen = new OffscreenDocument();
const toolbox = connectToolbox(offscreen);
const prompts = new Prompts();
const catalogue = new Catalogue(skillStore);

const skills: SkillDeps = {
  store: skillStore,
  trash,
  catalogue,
  approvals: new Approvals(approvalStore, prompts),
  runs: new Runs(offscreen),
  toolbox,
  changed(): void {
    catalogue.forgetCache();
    approvalStore.forgetCache();
    announce('skills');
  },
};

const registry = new Registry(userscriptStore, listenToUserscripts);
const userscripts = new Userscripts({
  store: userscriptStore,
  trash,
  registry,
  toolbox,
  changed(): void {
    approvalStore.forgetCache();
    announce('userscripts');
  },
});

const scriptGate = createScriptGate(skills);
const pageDispatch = createPageDispatch({ userscripts, registry, skills, prompts });

function onUserscriptPort(port: chrome.runtime.Port): void {
  serveUserscript(port, userscripts, scriptGate);
}

/** The event exists only while user scripts are allowed. Adding the listener twice does nothing. */
function listenToUserscripts(): void {
  browser.runtime.onUserScriptConnect?.addListener(onUserscriptPort);
}

/** The browser forgets registrations when the extension is updated or reloaded. */
async function setUp(): Promise<void> {
  await Promise.all([redirectInstallLinks(), registry.reconcile()]);
  await trash.purgeExpired(Date.now());
}

listenToUserscripts();
browser.runtime.onConnect.addListener((port) => serveOwnPage(port, pageDispatch));
browser.runtime.onInstalled.addListener(setUp);
browser.runtime.onStartup.addListener(setUp);
browser.alarms.onAlarm.addListener(({ name }) => name === probeAlarm && registry.reconcile());
browser.action.onClicked.addListener(() => browser.runtime.openOptionsPage());
