import { bare, each, keys, pageWindow, put, type Table, table } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';
import { agentFacade } from './agent.ts';
import { cookieFacade } from './cookies.ts';
import { downloadFacade } from './download.ts';
import { type Facade, logFailure } from './facade.ts';
import { menuFacade } from './menu.ts';
import { notificationFacade } from './notification.ts';
import { pageFacade } from './page.ts';
import { tabFacade } from './tabs.ts';
import type { Values } from './values.ts';
import { xhrFacade } from './xhr.ts';

/** The names that a script sees: what every script has, and what it was granted. */
export function createScope(script: Script, values: Values, ownWindow: object): Table<unknown> {
  const { info, grants } = script.launch;
  const GM = { info };
  const scope = table<unknown>();
  scope.GM_info = info;
  scope.GM = GM;
  scope.unsafeWindow = pageWindow;
  if (grants.length === 0) return scope;

  const facade: Facade = bare({
    ...values.facade,
    ...pageFacade(script),
    ...menuFacade(script),
    ...xhrFacade(script),
    ...downloadFacade(script),
    ...tabFacade(script),
    ...notificationFacade(script),
    ...cookieFacade(script),
  });

  each(grants, (grant) => {
    const api = facade[grant];
    if (api) {
      scope[grant] = api.plain;
      put(GM, api.name, api.promised);
    } else if (grant === 'CAT.agent.skills') {
      scope.CAT = { agent: { skills: agentFacade(script, 'skills') } };
    } else if (grant === 'window.close') {
      put(ownWindow, 'close', () => void script.call('tabs.closeOwn', undefined, logFailure(grant)));
    } else if (grant === 'window.focus') {
      put(ownWindow, 'focus', () => void script.call('tabs.focusOwn', undefined, logFailure(grant)));
    }
  });

  if (script.launch.window === 'with-api') each(keys(scope), (name) => put(ownWindow, name, scope[name]));
  return scope;
}
