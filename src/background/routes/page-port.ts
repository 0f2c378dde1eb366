import { namedSource, theUser } from '../../core/skill/source.ts';
import type { Gate, Identity } from '../features/caller.ts';
import type { Port } from '../platform/events.ts';
import { servePort } from './serve-port.ts';
import { toPage } from './to-caller.ts';

/** The port of one of our own pages, or of the content script in a site that is offered skills. */
export function servePage(port: Port, gates: { user: Gate; site: Gate }): void {
  const { origin = 'null', ...sender } = port.sender ?? {};
  servePort(port, ({ signal: lifetime }) => {
    const who: Identity =
      origin === location.origin
        ? { kind: 'user', source: theUser, lifetime }
        : { kind: 'site', source: namedSource('site', origin), origin, page: toPage(sender), lifetime };
    return ({ name, input }, { signal, progress }) =>
      gates[who.kind](name, input, { caller: { ...who, signal }, progress });
  });
}
