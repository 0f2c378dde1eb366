import type { Launch, Scope, ScriptBody } from '../core/userscript/launch.ts';
import { fitsRules } from '../core/userscript/url-rules.ts';

/** Starts a userscript, if the address fits: the browser's patterns cover more than its rules. */
export function start(body: ScriptBody, { rules, info }: Launch, granted?: Scope): void {
  if (!fitsRules(rules, location.href)) return;
  const run = (): void => void body({ GM_info: info, GM: { info }, unsafeWindow: window, ...granted }).call(window);
  if (info.script.runAt !== 'document-body' || document.body) {
    run();
    return;
  }
  new MutationObserver((_, observer) => {
    if (!document.body) return;
    observer.disconnect();
    run();
  }).observe(document, { childList: true, subtree: true });
}
