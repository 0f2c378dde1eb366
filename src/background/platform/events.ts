import browser from 'webextension-polyfill';
import type { AlarmName } from './shared-state.ts';

export interface Listeners {
  /** The browser has forgotten our registrations, as after its start or an update. */
  onSetUp(isBrowserStart: boolean): unknown;
  /** From one of our pages, or a content script of ours. */
  onPort(port: chrome.runtime.Port): void;
  alarms: Record<AlarmName, () => unknown>;
  onContextMenu(click: chrome.contextMenus.OnClickData, tab?: chrome.tabs.Tab): void;
  onNotification(id: string, action: 'click' | 'close'): void;
}

/** The events that wake the service worker. To be called at once, as only a listener that is there at the start gets them. */
export function listenToBrowser({ onSetUp, onPort, alarms, onContextMenu, onNotification }: Listeners): void {
  browser.runtime.onConnect.addListener(onPort);
  // An extension that is loaded from the command line is installed anew at each start of the browser.
  browser.runtime.onInstalled.addListener(({ reason }) => onSetUp(reason === 'install'));
  browser.runtime.onStartup.addListener(() => onSetUp(true));
  // With `--load-extension`, the service worker of an earlier version may get those two events.
  self.addEventListener('activate', () => onSetUp(false));
  // One that an earlier release set under another name would go on waking us.
  browser.alarms.onAlarm.addListener(({ name }) =>
    Object.hasOwn(alarms, name) ? alarms[name as AlarmName]() : browser.alarms.clear(name),
  );
  browser.contextMenus.onClicked.addListener(onContextMenu);
  browser.notifications.onClicked.addListener((id) => onNotification(id, 'click'));
  browser.notifications.onClosed.addListener((id, byUser) => byUser && onNotification(id, 'close'));
}

/** The event exists only while user scripts are allowed. Adding the same listener twice does nothing. */
export function listenToUserscripts(onPort: (port: chrome.runtime.Port) => void): void {
  browser.runtime.onUserScriptConnect?.addListener(onPort);
}

export function onPortClosed(port: chrome.runtime.Port, listener: () => void): void {
  port.onDisconnect.addListener(() => {
    // Unread, a page's move into the back/forward cache is reported as an error.
    void browser.runtime.lastError;
    listener();
  });
}
