import type { ScriptApis } from '../../core/api/script-apis.ts';
import type { ToDocument } from '../../core/protocol/document.ts';
import { createClient } from '../../core/rpc/client.ts';
import { portChannel } from '../../core/rpc/port-channel.ts';
import type { Journal } from './open-journal.ts';
import { Scripts } from './scripts.ts';
import { type Relay, serveRuntime } from './serve-runtime.ts';
import { createValueWriter } from './value-writer.ts';

const comeInBursts: (keyof ScriptApis)[] = ['skills.call', 'values.watch'];

/** See bridge.ts. Until a runtime comes, it does nothing but listen. The result is to be called after the last script. */
export function start(handshake: string, journal: Journal | undefined): () => void {
  const collectors: (() => void)[] = [];
  let relay: Relay | undefined;

  function onHandshake(event: Event): void {
    const line = (event as MouseEvent).relatedTarget as Node | null;
    if (!line) return;
    relay ??= createRelay(journal);
    collectors.push(serveRuntime(line, relay, stopListening));
  }

  /** Every runtime comes before the first script, and so before any of the page's. */
  function stopListening(): void {
    window.removeEventListener(handshake, onHandshake, true);
  }

  function collect(): void {
    stopListening();
    for (const collectOne of collectors.splice(0)) collectOne();
  }

  window.addEventListener(handshake, onHandshake, true);
  // While the registrations change, the one that calls this may be missing.
  const timer = setTimeout(collect);
  return () => {
    clearTimeout(timer);
    collect();
  };
}

function createRelay(journal: Journal | undefined): Relay {
  const writer = String(Math.random());
  const onMessage = (message: ToDocument, _: unknown, respond: (reply: unknown) => void): void =>
    respond(scripts.receive(message));

  // The first use of `chrome` takes milliseconds, so a page load is spared it.
  function connect(): chrome.runtime.Port {
    // While there is no port, as after the service worker slept, its messages come this way. Adding it twice does nothing.
    chrome.runtime.onMessage.addListener(onMessage);
    return chrome.runtime.connect();
  }

  const client = createClient<ScriptApis>(portChannel(connect, comeInBursts), (notice) => {
    if (notice.type === 'log')
      console[notice.line.level === 'progress' ? 'log' : notice.line.level]('%s', notice.line.text);
    else scripts.receive(notice.event as ToDocument);
  });
  const scripts = new Scripts(
    writer,
    (token) => void client.forward('document.report', undefined, { token }).catch(() => {}),
  );

  // The back/forward cache closes a port without telling this end.
  const onShow = ({ isTrusted, persisted }: PageTransitionEvent): void => {
    if (!isTrusted || !persisted) return;
    client.disconnect();
    scripts.resume();
  };
  window.addEventListener('pageshow', onShow, true);
  return { client, scripts, writeValues: createValueWriter(client, journal, writer) };
}
