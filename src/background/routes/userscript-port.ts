import { HostError } from '../../core/errors.ts';
import type { Gate, ScriptCaller, UserscriptIdentity } from '../features/caller.ts';
import { tieCallsTo } from '../features/lifetimes.ts';
import type { Services } from '../host/services.ts';
import type { Port } from '../platform/events.ts';
import type { UserscriptRow } from '../store/schema.ts';
import { servePort } from './serve-port.ts';
import { toCaller, toPage } from './to-caller.ts';

interface Presence {
  /** Ends with the document, or when the script is removed or switched off. */
  lifetime: AbortSignal;
  tie: ReturnType<typeof tieCallsTo>;
}

/** A document's port. A userscript is known by the token in each request. */
export function serveUserscripts(
  port: Port,
  { scriptsByToken, documents, lifetimes }: Services,
  gate: Gate<ScriptCaller>,
  journalDrained: Promise<unknown>,
): void {
  const page = toPage(port.sender ?? {});
  servePort(port, ({ signal: connected, send }) => {
    documents.connect(page.documentId, (event) => send({ type: 'event', event }), connected);
    const presences = new WeakMap<AbortSignal, Presence>();
    const callers = new WeakMap<UserscriptRow, Presence & { who: UserscriptIdentity }>();

    function admit(script: UserscriptRow): Presence & { who: UserscriptIdentity } {
      const installed = lifetimes.signalOf(script.id);
      const presence = presences.get(installed) ?? {
        lifetime: AbortSignal.any([connected, installed]),
        tie: tieCallsTo(installed, connected),
      };
      presences.set(installed, presence);
      return { ...presence, who: toCaller(script, page, { signal: presence.lifetime, send }) };
    }

    return async ({ name, input, token = '' }, call) => {
      // Looked up for every call, so that switching a script off takes effect in open tabs.
      const [script] = await Promise.all([scriptsByToken.get(token), journalDrained]);
      if (!script) throw new HostError('not_granted', 'This userscript is not installed.');
      const known = callers.get(script) ?? admit(script);
      callers.set(script, known);
      return known.tie(
        call,
        gate(name, input, { caller: { ...known.who, signal: call.signal }, progress: call.progress }),
      );
    };
  });
}
