import { ruleIds } from '../shared-state.ts';
import { idsWithin } from './rule-ids.ts';

export type Rule = Omit<chrome.declarativeNetRequest.Rule, 'id'>;
export type HeaderChange = chrome.declarativeNetRequest.ModifyHeaderInfo;

const { declarativeNetRequest } = chrome;
const [firstId, endId] = ruleIds.passing;
let ruleCount = 0;
let cleared: Promise<void> | undefined;

/** Rules of a service worker that was stopped in mid-request. */
async function clearLeftovers(): Promise<void> {
  const rules = await declarativeNetRequest.getSessionRules();
  await declarativeNetRequest.updateSessionRules({ removeRuleIds: idsWithin(ruleIds.passing, rules) });
}

export async function withSessionRule<T>(rule: Rule, work: () => Promise<T>): Promise<T> {
  cleared ??= clearLeftovers();
  await cleared;
  const id = firstId + (ruleCount++ % (endId - firstId));
  await declarativeNetRequest.updateSessionRules({ addRules: [{ ...rule, id }] });
  return work().finally(() => void declarativeNetRequest.updateSessionRules({ removeRuleIds: [id] }));
}

/** Sets headers that `fetch` may not, for the one request of ours whose address ends in `fragment`. */
export function withHeaderRule<T>(
  fragment: string,
  requestHeaders: HeaderChange[],
  send: () => Promise<T>,
): Promise<T> {
  if (requestHeaders.length === 0) return send();
  const condition = { urlFilter: `${fragment}|`, tabIds: [-1] };
  return withSessionRule({ condition, action: { type: 'modifyHeaders', requestHeaders } }, send);
}
