import browser from 'webextension-polyfill';
import { pages } from '../../core/pages.ts';
import type { Exchange } from '../../core/rpc/session.ts';
import { skillAddress } from '../../core/skill/address.ts';
import { userscriptAddress } from '../../core/userscript/model.ts';
import { untilAborted, withScope } from './abortable.ts';
import { withSessionRule } from './http/session-rules.ts';

const lookMs = 30_000;
const addresses = [userscriptAddress, skillAddress];
const installAddress = new RegExp(addresses.join('|'), 'i');

/** Sends `*.user.js` and `*.cat.md` addresses to the install page. The rules are dynamic because they hold the extension's id. */
export async function redirectInstallLinks(): Promise<void> {
  const wasMissing = (await browser.declarativeNetRequest.getDynamicRules()).length === 0;
  await browser.declarativeNetRequest.updateDynamicRules({
    removeRuleIds: addresses.map((_, index) => index + 1),
    addRules: addresses.map((regexFilter, index) => ({
      id: index + 1,
      condition: {
        regexFilter,
        resourceTypes: ['main_frame'],
        requestMethods: ['get'],
      },
      action: {
        type: 'redirect',
        redirect: { regexSubstitution: `${browser.runtime.getURL(pages.install)}?url=\\0` },
      },
    })),
  });

  // A script that was opened before the rule was there is on show as text.
  for (const { id, pendingUrl, url = '' } of wasMissing ? await browser.tabs.query({}) : []) {
    const address = pendingUrl ?? url;
    if (id !== undefined && installAddress.test(address)) await browser.tabs.update(id, { url: address });
  }
}

/**
 * Code hosts show a script's page under the script's own name. A rule could tell by the response's type, but then
 * the browser slows every request of every page. So this looks, and lets the tab through until `signal` aborts.
 */
export async function letThroughIfPage(
  { url, tabId }: { url: string; tabId: number },
  { signal, progress }: Exchange,
): Promise<void> {
  if (!installAddress.test(url)) return;
  const type = await withScope(AbortSignal.any([signal, AbortSignal.timeout(lookMs)]), async (signal) => {
    const response = await fetch(url, { signal, credentials: 'include', cache: 'no-cache' });
    return response.headers.get('content-type');
  }).catch(() => null);
  if (!type?.toLowerCase().startsWith('text/html')) return;

  await withSessionRule(
    { condition: { tabIds: [tabId], resourceTypes: ['main_frame'] }, action: { type: 'allow' } },
    () => {
      progress(null);
      return untilAborted(new Promise(() => {}), signal);
    },
  );
}
