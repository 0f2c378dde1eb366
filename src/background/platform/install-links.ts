import browser from 'webextension-polyfill';
import { pages } from '../../core/pages.ts';
import { skillAddress } from '../../core/skill/address.ts';
import { userscriptAddress } from '../../core/userscript/model.ts';

const addresses = [userscriptAddress, skillAddress];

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
        // Code hosts show a script's page under the script's own name.
        excludedResponseHeaders: [{ header: 'content-type', values: ['text/html*'] }],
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
    if (id !== undefined && new RegExp(addresses.join('|'), 'i').test(address))
      await browser.tabs.update(id, { url: address });
  }
}
