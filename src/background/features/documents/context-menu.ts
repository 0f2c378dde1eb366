import browser from 'webextension-polyfill';
import type { ToDocument } from '../../../core/protocol/document.ts';
import { toBrowserPatterns, withoutGlobs } from '../../../core/userscript/browser-patterns.ts';
import { effective, translate } from '../../../core/userscript/effective.ts';
import type { UserscriptRow } from '../../store/schema.ts';

/** Gives each `@run-at context-menu` script an entry, whose id is its token. */
export async function rebuildContextMenu(scripts: UserscriptRow[]): Promise<void> {
  await browser.contextMenus.removeAll();
  for (const script of scripts) {
    const { runAt, rules } = effective(script);
    if (runAt !== 'context-menu') continue;
    browser.contextMenus.create({
      id: script.token,
      // The browser reads "%s" as the selection and "&" as an access key.
      title: translate(script.metadata, 'name', navigator.languages).replaceAll('%s', '%\u200Bs').replaceAll('&', '&&'),
      contexts: ['page', 'frame', 'selection', 'link', 'editable', 'image', 'video', 'audio'],
      documentUrlPatterns: withoutGlobs(toBrowserPatterns(rules.include)),
    });
  }
}

export function runFromContextMenu(
  { menuItemId, frameId }: chrome.contextMenus.OnClickData,
  tab?: chrome.tabs.Tab,
): void {
  const message: ToDocument = { type: 'event', token: String(menuItemId), event: { type: 'context-menu' } };
  // A page that was loaded before the script was installed has nobody to take it.
  if (tab?.id !== undefined) browser.tabs.sendMessage(tab.id, message, { frameId }).catch(() => {});
}
