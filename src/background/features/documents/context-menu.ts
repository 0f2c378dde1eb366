import type { ToDocument } from '../../../core/protocol/document.ts';
import { toBrowserPatterns, withoutGlobs } from '../../../core/userscript/browser-patterns.ts';
import { effective, translate } from '../../../core/userscript/effective.ts';
import { setContextMenu } from '../../platform/context-menu.ts';
import { sendToRelay } from '../../platform/tabs/messages.ts';
import type { UserscriptRow } from '../../store/schema.ts';

/** Gives each `@run-at context-menu` script an entry, whose id is its token. */
export function rebuildContextMenu(scripts: UserscriptRow[]): Promise<void> {
  const entries = scripts.flatMap((script) => {
    const { runAt, rules } = effective(script);
    if (runAt !== 'context-menu') return [];
    const title = translate(script.metadata, 'name', navigator.languages);
    return { id: script.token, title, patterns: withoutGlobs(toBrowserPatterns(rules.include)) };
  });
  return setContextMenu(entries);
}

export function runFromContextMenu(
  { menuItemId, frameId }: { menuItemId: string | number; frameId?: number },
  tab?: { id?: number },
): void {
  const message: ToDocument = { type: 'event', token: String(menuItemId), event: { type: 'context-menu' } };
  // A page that was loaded before the script was installed has nobody to take it.
  if (tab?.id !== undefined) sendToRelay(tab.id, { frameId }, message).catch(() => {});
}
