import { siteEvents, type ToSite } from '../../core/protocol/site.ts';

/** Carries a site's calls to the service worker, which goes by the origin of this port and nothing else. */

let port: chrome.runtime.Port | undefined;

const post = (detail: ToSite): void => void window.dispatchEvent(new CustomEvent(siteEvents.toPage, { detail }));

function close(): void {
  port = undefined;
  post('closed');
}

function connect(): chrome.runtime.Port {
  const opened = chrome.runtime.connect();
  opened.onMessage.addListener(post);
  opened.onDisconnect.addListener(close);
  return opened;
}

window.addEventListener(siteEvents.toExtension, (event) => {
  try {
    port ??= connect();
    port.postMessage((event as CustomEvent<unknown>).detail);
  } catch {
    // The extension was updated or removed. The call must be on the facade's list before it hears of that.
    setTimeout(close);
  }
});

// The back/forward cache closes a port without telling this end.
window.addEventListener('pageshow', ({ persisted }) => persisted && close());
