import type { Grant } from '../../core/grants.ts';
import { apply, bare, each, put, type Table, table, writeLog } from '../runtime/natives.ts';
import type { ScriptLink } from '../runtime/script.ts';
import { agentFacade } from './agent.ts';
import { clipboardFacade } from './clipboard.ts';
import { both, type Facade } from './facade.ts';
import { notificationFacade } from './notification.ts';
import type { BodyReaders } from './response.ts';
import { tabFacade } from './tabs.ts';
import { xhrFacade } from './xhr.ts';

/** The granted names of a userscript or a SkillScript: the APIs that both have, and those of `ownFacade`. */
export function grantedScope(
  script: ScriptLink,
  { info, grants }: { info: { script: { name: string } }; grants: readonly string[] },
  readers: BodyReaders,
  ownFacade: () => Facade,
): Table<unknown> {
  const GM = { info };
  const scope = table<unknown>();
  scope.GM_info = info;
  scope.GM = GM;
  if (grants.length === 0) return scope;

  const facade: Facade = bare({
    ...ownFacade(),
    ...xhrFacade(script, readers),
    ...tabFacade(script),
    ...notificationFacade(script, info.script.name),
    ...clipboardFacade(script),
    GM_log: both('log', (...values: unknown[]) => apply(writeLog, undefined, values)),
  });
  each(grants, (grant) => {
    const api = facade[grant as Grant];
    if (!api) return;
    scope[grant] = api.plain;
    put(GM, api.name, api.promised);
    if (grant === 'GM_xmlhttpRequest') put(GM, 'xmlhttpRequest', api.promised);
    if (grant === 'GM_getResourceURL') put(GM, 'getResourceURL', api.promised);
  });

  const CAT = agentFacade(script, grants);
  if (CAT) scope.CAT = CAT;
  return scope;
}
