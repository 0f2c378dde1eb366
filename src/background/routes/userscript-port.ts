import type { Dispatch } from '../../core/api/contract.ts';
import { HostError } from '../../core/errors.ts';
import type { StandingCaller } from '../features/caller.ts';
import type { ScriptCall } from '../host/script-call.ts';
import type { Services } from '../host/services.ts';
import type { UserscriptRow } from '../store/database.ts';
import { servePort } from './serve-port.ts';
import { toCaller } from './to-caller.ts';

/** A document's port. A userscript is known by the token in each request. */
export function serveUserscripts(
  port: chrome.runtime.Port,
  { scriptsByToken, documents }: Services,
  gate: Dispatch<ScriptCall>,
  journalDrained: Promise<unknown>,
): void {
  const sender = port.sender ?? {};
  servePort(port, (connection) => {
    documents.connect(sender.documentId ?? '', (event) => connection.send({ type: 'event', event }), connection.signal);
    const callers = new WeakMap<UserscriptRow, StandingCaller>();

    return async ({ name, input, token = '' }, { signal, progress }) => {
      // Looked up for every call, so that switching a script off takes effect in open tabs.
      const [script] = await Promise.all([scriptsByToken.get(token), journalDrained]);
      if (!script) throw new HostError('not_granted', 'This userscript is not installed.');
      const caller = callers.get(script) ?? toCaller(script, sender, connection);
      callers.set(script, caller);
      return gate(name, input, { caller: { ...caller, signal, progress }, userscript: script });
    };
  });
}
