import browser from 'webextension-polyfill';
import { pages } from '../../core/pages.ts';
import { userscriptAddress } from '../../core/userscript/model.ts';

const ruleId = 1;

/** Sends `*.user.js` addresses to the install page. The rule is dynamic because it holds the extension's id. */
export function redirectInstallLinks(): Promise<void> {
  return browser.declarativeNetRequest.updateDynamicRules({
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
}
