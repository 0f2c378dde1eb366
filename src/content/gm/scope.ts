import { each, keys, pageWindow, put, type Table } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';
import { cookieFacade } from './cookies.ts';
import { downloadFacade } from './download.ts';
import { logFailure } from './facade.ts';
import { menuFacade } from './menu.ts';
import { pageFacade } from './page.ts';
import { grantedScope } from './shared-scope.ts';
import type { Values } from './values.ts';

/** The names that a userscript sees: what every script has, and what it was granted. */
export function createScope(script: Script, getValues: () => Values, ownWindow: object): Table<unknown> {
  const scope = grantedScope(script, script.launch, () => ({
    ...getValues().facade,
    ...pageFacade(script),
    ...menuFacade(script),
    ...downloadFacade(script),
    ...cookieFacade(script),
  }));
  scope.unsafeWindow = pageWindow;

  each(script.launch.grants, (grant) => {
    if (grant !== 'window.close' && grant !== 'window.focus') return;
    const closes = grant === 'window.close';
    const act = (): void => void script.call(closes ? 'tabs.closeOwn' : 'tabs.focusOwn', undefined, logFailure(grant));
    put(ownWindow, closes ? 'close' : 'focus', act);
  });

  if (script.launch.window === 'with-api') each(keys(scope), (name) => put(ownWindow, name, scope[name]));
  return scope;
}
