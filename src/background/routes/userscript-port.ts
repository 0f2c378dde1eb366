import { HostError } from '../../core/errors.ts';
import type { Gate, ScriptCaller, UserscriptIdentity } from '../features/caller.ts';
import type { Services } from '../host/services.ts';
import type { UserscriptRow } from '../store/database.ts';
import { servePort } from './serve-port.ts';
import { toCaller, toPage } from './to-caller.ts';

/** A document's port. A userscript is known by the token in each request. */
export function serveUserscripts(
  port: chrome.runtime.Port,
  { scriptsByToken, documents }: Services,
  gate: Gate<ScriptCaller>,
  journalDrained: Promise<unknown>,
): void {
  const page = toPage(port.sender ?? {});
  servePort(port, (connection) => {
    documents.connect(page.documentId, (event) => connection.send({ type: 'event', event }), connection.signal);
    const callers = new WeakMap<UserscriptRow, UserscriptIdentity>();

    return async ({ name, input, token = '' }, { signal, progress }) => {
      // Looked up for every call, so that switching a script off takes effect in open tabs.
      const [script] = await Promise.all([scriptsByToken.get(token), journalDrained]);
      if (!script) throw new HostError('not_granted', 'This userscript is not installed.');
      const caller = callers.get(script) ?? toCaller(script, page, connection);
      callers.set(script, caller);
      return gate(name, input, { caller: { ...caller, signal }, progress });
    };
  });
}
