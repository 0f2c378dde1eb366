import browser from 'webextension-polyfill';
import { pages } from '../../core/pages.ts';
import { userscriptAddress } from '../../core/userscript/model.ts';

const ruleId = 1;

/** Sends `*.user.js` addresses to the install page. The rule is dynamic because it holds the extension's id. */
export async function redirectInstallLinks(): Promise<void> {
  const wasMissing = (await browser.declarativeNetRequest.getDynamicRules()).length === 0;
  await browser.declarativeNetRequest.updateDynamicRules({
    removeRuleIds: [ruleId],
    addRules: [
      {
        id: ruleId,
        condition: {
          regexFilter: userscriptAddress,
          resourceTypes: ['main_frame'],
          requestMethods: ['get'],
          // Code hosts show a script's page under the script's own name.
          excludedResponseHeaders: [{ header: 'content-type', values: ['text/html*'] }],
        },
        action: {
          type: 'redirect',
          redirect: { regexSubstitution: `${browser.runtime.getURL(pages.install)}?url=\\0` },
        },
      },
    ],
  });

  // A script that was opened before the rule was there is on show as text.
  for (const { id, pendingUrl, url = '' } of wasMissing ? await browser.tabs.query({}) : []) {
    const address = pendingUrl ?? url;
    if (id !== undefined && new RegExp(userscriptAddress, 'i').test(address))
      await browser.tabs.update(id, { url: address });
  }
}
