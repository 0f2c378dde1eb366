import type { Dispatch } from '../../core/api/contract.ts';
import { HostError } from '../../core/errors.ts';
import { mayConnect } from '../../core/userscript/connect.ts';
import { fitsRules } from '../../core/userscript/url-rules.ts';
import type { Caller } from '../features/caller.ts';
import type { Userscripts } from '../features/userscripts/userscripts.ts';
import type { UserscriptRow } from '../store/database.ts';
import { type Connection, servePort } from './serve-port.ts';

/** A userscript is known by the token that names its port, and only on pages that fit its rules. */
export function serveUserscript(port: chrome.runtime.Port, userscripts: Userscripts, gate: Dispatch<Caller>): void {
  servePort(port, (connection) => {
    let known: { script: UserscriptRow; caller: Caller } | undefined;
    return async (name, input) => {
      // Looked up for every call, so that switching a script off takes effect in open tabs.
      const script = await userscripts.findByToken(port.name);
      if (!script) throw new HostError('not_granted', 'This userscript is not installed.');
      if (known?.script !== script) known = { script, caller: toCaller(script, port.sender?.url ?? '', connection) };
      return gate(name, input, known.caller);
    };
  });
}

function toCaller({ id, enabled, metadata }: UserscriptRow, pageUrl: string, { signal, send }: Connection): Caller {
  if (!enabled) throw new HostError('disabled', `The userscript "${metadata.name}" is disabled.`);
  if (!URL.canParse(pageUrl) || !fitsRules(metadata.rules, pageUrl)) {
    throw new HostError('not_granted', `The userscript "${metadata.name}" does not run on this page.`);
  }
  return {
    kind: 'userscript',
    id,
    name: metadata.name,
    grants: new Set(metadata.grants),
    mayConnect: (hostname) => mayConnect(metadata.connects, pageUrl, hostname),
    signal,
    log: (line) => send({ type: 'log', line }),
  };
}
