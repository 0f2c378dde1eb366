import type { ScriptApis } from '../core/api/script-apis.ts';
import { createClient } from '../core/rpc/client.ts';
import { portChannel } from '../core/rpc/port-channel.ts';
import type { Launch, ScriptBody } from '../core/userscript/launch.ts';
import { skillsFacade } from './skills-facade.ts';
import { start as startPlain } from './start-plain.ts';

/** Starts a userscript in an isolated world, with a bridge to the service worker that only it can reach. */
export function start(body: ScriptBody, launch: Launch, token: string): void {
  const connect = chrome.runtime.connect.bind(chrome.runtime);
  const client = createClient<ScriptApis>(
    portChannel(() => connect({ name: token })),
    ({ level, text }) => console[level]('%s', text),
  );
  // The back/forward cache closes a port without telling this end.
  window.addEventListener('pagehide', ({ isTrusted }) => isTrusted && client.disconnect());
  startPlain(body, launch, { CAT: { agent: { skills: skillsFacade(client.call) } } });
}
