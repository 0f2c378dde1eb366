import { HostError } from '../../core/errors.ts';
import type { Connection } from '../../core/rpc/session.ts';
import { mayConnect } from '../../core/userscript/connect.ts';
import { effective } from '../../core/userscript/effective.ts';
import { fitsRules } from '../../core/userscript/url-rules.ts';
import type { StandingCaller } from '../features/caller.ts';
import type { UserscriptRow } from '../store/database.ts';

/** A userscript is a caller only while it is switched on, and only on pages that fit its rules. */
export function toCaller(
  script: UserscriptRow,
  { url: pageUrl = '', tab, documentId = '' }: chrome.runtime.MessageSender,
  { signal: lifetime, send }: Connection,
): StandingCaller {
  const { id, token, enabled, metadata } = script;
  const { rules, connects } = effective(script);
  if (!enabled) throw new HostError('disabled', `The userscript "${metadata.name}" is disabled.`);
  if (!URL.canParse(pageUrl) || !fitsRules(rules, pageUrl)) {
    throw new HostError('not_granted', `The userscript "${metadata.name}" does not run on this page.`);
  }
  return {
    source: { kind: 'userscript', id, name: metadata.name },
    grants: new Set(metadata.grants),
    address: { tabId: tab?.id ?? -1, documentId, token },
    pageUrl,
    mayConnect: (hostname) => mayConnect(connects, pageUrl, hostname),
    lifetime,
    log: (line) => send({ type: 'log', line }),
  };
}
