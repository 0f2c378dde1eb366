import type { Dispatch } from '../../core/api/contract.ts';
import { namedSource, theUser } from '../../core/skill/source.ts';
import type { Caller } from '../features/caller.ts';
import { servePort } from './serve-port.ts';

/** The port of one of our own pages, or of the content script in a site that is offered skills. */
export function servePage(port: chrome.runtime.Port, gates: { user: Dispatch<Caller>; site: Dispatch<Caller> }): void {
  const origin = port.sender?.origin ?? 'null';
  const isOwn = origin === location.origin;
  const source = isOwn ? theUser : namedSource('site', origin);
  servePort(
    port,
    () =>
      ({ name, input }, { signal, progress }) =>
        isOwn
          ? // The install page has named the hosts of a skill's libraries.
            gates.user(name, input, { source, signal, progress, mayConnect: () => true, log: progress })
          : gates.site(name, input, { source, signal, progress, mayConnect: () => false, log() {} }),
  );
}
