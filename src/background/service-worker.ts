import browser from 'webextension-polyfill';
import { relayNotificationEvent } from './features/browser/notifications.ts';
import { runFromContextMenu } from './features/documents/context-menu.ts';
import { createClientGate } from './host/client-gate.ts';
import { createPageDispatch } from './host/page-handlers.ts';
import { createScriptGate } from './host/script-gate.ts';
import { createServices, type Services } from './host/services.ts';
import { createSiteGate } from './host/site-gate.ts';
import { drainJournal } from './routes/journal.ts';
import { onAlarm, setUp } from './routes/lifecycle.ts';
import { servePage } from './routes/page-port.ts';
import { serveUserscripts } from './routes/userscript-port.ts';

const services: Services = createServices(
  (...call) => scriptGate(...call),
  (...link) => clientGate(...link),
  listenToUserscripts,
);
const scriptGate = createScriptGate(services);
const clientGate = createClientGate(services);
const pageGates = { user: createPageDispatch(services), site: createSiteGate(services) };
const drain = (): Promise<void> => drainJournal(services, scriptGate).catch(console.error);
const journalDrained = drain();

function onUserscriptPort(port: chrome.runtime.Port): void {
  serveUserscripts(port, services, scriptGate, journalDrained);
}

/** The event exists only while user scripts are allowed. Adding the listener twice does nothing. */
function listenToUserscripts(): void {
  browser.runtime.onUserScriptConnect?.addListener(onUserscriptPort);
}

listenToUserscripts();
services.registry.ensureCurrent().catch(console.error);
services.links.dialAll().catch(console.error);
browser.runtime.onConnect.addListener((port) => servePage(port, pageGates));
// An extension that is loaded from the command line is installed anew at each start of the browser.
browser.runtime.onInstalled.addListener(({ reason }) => setUp(services, reason === 'install'));
browser.runtime.onStartup.addListener(() => setUp(services, true));
// With `--load-extension`, the service worker of an earlier version may get those two events.
self.addEventListener('activate', () => setUp(services, false));
browser.storage.local.onChanged.addListener(
  (changes) => Object.values(changes).some(({ newValue }) => newValue) && drain(),
);
browser.alarms.onAlarm.addListener(({ name }) => onAlarm(services, name));
browser.contextMenus.onClicked.addListener(runFromContextMenu);
browser.notifications.onClicked.addListener((id) => relayNotificationEvent(services.documents, id, 'click'));
browser.notifications.onClosed.addListener(
  (id, byUser) => byUser && relayNotificationEvent(services.documents, id, 'close'),
);
