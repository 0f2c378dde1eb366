import { HostError } from '../../core/errors.ts';
import type { Connection } from '../../core/rpc/session.ts';
import { effectiveList } from '../../core/userscript/effective.ts';
import type { Page, UserscriptIdentity } from '../features/caller.ts';
import type { Installed } from '../features/userscripts/installed.ts';
import type { Port } from '../platform/events.ts';

export function toPage({ url = '', tab, documentId = '', frameId }: NonNullable<Port['sender']>): Page {
  return {
    tabId: tab?.id ?? -1,
    documentId,
    url,
    topUrl: frameId ? tab?.url : undefined,
    isPrivate: tab?.incognito === true,
  };
}

/** A userscript is a caller only while it is switched on, and only on pages that fit its rules. */
export function toCaller(
  { script, fits }: Installed,
  page: Page,
  { signal: lifetime, send }: Connection,
): UserscriptIdentity {
  const { id, token, enabled, metadata } = script;
  const connects = effectiveList(script, 'connects');
  if (!enabled) throw new HostError('disabled', `The userscript "${metadata.name}" is disabled.`);
  if (!fits(page)) {
    throw new HostError('not_granted', `The userscript "${metadata.name}" does not run on this page.`);
  }
  return {
    kind: 'userscript',
    source: { kind: 'userscript', id, name: metadata.name },
    grants: new Set(metadata.grants),
    address: { tabId: page.tabId, documentId: page.documentId, token },
    log: (line) => send({ type: 'log', line }),
    ...{ script, page, connects, lifetime },
  };
}
