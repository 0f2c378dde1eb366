import type { ScriptApis } from '../../core/api/script-apis.ts';
import type { ToDocument } from '../../core/protocol/document.ts';
import { createClient } from '../../core/rpc/client.ts';
import { portChannel } from '../../core/rpc/port-channel.ts';
import { Scripts } from './scripts.ts';
import { type Relay, serveRuntime } from './serve-runtime.ts';
import { createValueWriter, type Journal, openJournal } from './value-writer.ts';

/** See bridge.ts. Until a script fits this page, it does nothing but listen. */
export function start(handshake: string): void {
  const handshakes = new AbortController();
  const journal = openJournal();
  let relay: Relay | undefined;

  function getRelay(): Relay {
    relay ??= createRelay(journal, crypto.getRandomValues(new Uint32Array(3)).join('-'));
    return relay;
  }

  const onHandshake = (event: Event): void => {
    const root = ((event as MouseEvent).relatedTarget as Element | null)?.shadowRoot;
    // Every runtime comes before the first script, and so before any of the page's.
    if (root) serveRuntime(root, { onAnnounce: () => handshakes.abort(), relay: getRelay });
  };
  window.addEventListener(handshake, onHandshake, { capture: true, signal: handshakes.signal });
  // An unwrapped script may announce itself only later.
  setTimeout(() => handshakes.abort());
}

function createRelay(journal: Journal, writer: string): Relay {
  const client = createClient<ScriptApis>(
    portChannel(() => chrome.runtime.connect()),
    (notice) => {
      if (notice.type === 'log')
        console[notice.line.level === 'progress' ? 'log' : notice.line.level]('%s', notice.line.text);
      else scripts.receive(notice.event as ToDocument);
    },
  );
  const scripts = new Scripts(
    writer,
    (token) => void client.forward('document.report', undefined, { token }).catch(() => {}),
  );

  // While there is no port, as after the service worker slept, its messages come this way.
  chrome.runtime.onMessage.addListener((message: ToDocument, _, respond) => respond(scripts.receive(message)));

  // The back/forward cache closes a port without telling this end.
  const onShow = ({ isTrusted, persisted }: PageTransitionEvent): void => {
    if (!isTrusted || !persisted) return;
    client.disconnect();
    scripts.resume();
  };
  window.addEventListener('pageshow', onShow, true);
  return { client, scripts, writeValues: createValueWriter(client, journal, writer) };
}
