import type { ScriptApis } from '../../core/api/script-apis.ts';
import { sandboxReport, type ToDocument } from '../../core/protocol/document.ts';
import { createClient } from '../../core/rpc/client.ts';
import { portChannel } from '../../core/rpc/port-channel.ts';
import type { UrlRule } from '../../core/userscript/url-rules.ts';
import { Admission } from './admission.ts';
import { holdingReloads } from './hold-reload.ts';
import type { Journal } from './open-journal.ts';
import { Scripts } from './scripts.ts';
import { type Relay, serveRuntime } from './serve-runtime.ts';
import { createValueWriter } from './value-writer.ts';

const comeInBursts: (keyof ScriptApis)[] = ['skills.call', 'values.watch'];

/**
 * See bridge.ts. Until a runtime comes, it does nothing but listen. The result is to be called after the last script,
 * and is told whether one of them was for the page's world.
 */
export function start(
  handshake: string,
  journal: Journal | undefined,
  blocked: UrlRule[],
  suffixes = '',
): (wantsPageWorld?: boolean) => void {
  const collectors: (() => void)[] = [];
  const admission = new Admission(blocked, suffixes);
  let relay: Relay | undefined;

  function onHandshake(event: Event): void {
    const { relatedTarget: line, detail } = event as MouseEvent;
    if (!line) return;
    const isPageWorld = detail === 1;
    admission.hasPageWorld ||= isPageWorld;
    relay ??= createRelay(journal, admission);
    collectors.push(serveRuntime(line as Node, relay, isPageWorld, stopListening));
  }

  /** Every runtime comes before the first script, and so before any of the page's. */
  function stopListening(): void {
    window.removeEventListener(handshake, onHandshake, true);
  }

  function collect(wantsPageWorld?: boolean): void {
    clearTimeout(timer);
    stopListening();
    for (const collectOne of collectors.splice(0)) collectOne();
    // A page has many sandboxed frames, in which nobody misses a script.
    if (!wantsPageWorld || admission.hasPageWorld || window !== top || admission.isBlocked()) return;
    relay ??= createRelay(journal, admission);
    relay.scripts.isSandboxed = true;
    relay.client.forward(sandboxReport, undefined, {}).catch(() => {});
  }

  window.addEventListener(handshake, onHandshake, true);
  // While the registrations change, the one that calls this may be missing.
  const timer = setTimeout(collect);
  return collect;
}

function createRelay(journal: Journal | undefined, admission: Admission): Relay {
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
  if (journal) window.addEventListener('pagehide', ({ isTrusted }) => isTrusted && scripts.leave(), true);
  const writeValues = holdingReloads(createValueWriter(client, journal, writer), (token) => scripts.startsEarly(token));
  return { client, scripts, admission, writeValues };
}
