import type { Launch, ScriptBody } from '../../core/userscript/launch.ts';
import { createScope } from '../gm/scope.ts';
import { createValueCache } from '../gm/value-cache.ts';
import { createValues } from '../gm/values.ts';
import { openChannel } from './channel.ts';
import { apply, each, pageWindow, push, table } from './natives.ts';
import { createPrivateWindow } from './private-window.ts';
import { createScript, type Script } from './script.ts';

/** Gives whether the script fits this page. One without a body is unwrapped, and runs by itself. */
export type AddScript = (launch: Launch, body: ScriptBody | null) => boolean;

const realWindow = { ownWindow: pageWindow, start: (run: () => void): void => run() };

/** Runs once in each world, before any script. Registrations reach the result by a secret name. */
export function start(handshake: string): AddScript {
  const scripts = table<Script>();
  const channel = openChannel(handshake, ({ token, event }) => scripts[token]?.notify(event));

  return (launch, body) => {
    const { announcement } = launch;
    if (!channel.send({ type: 'announce', script: announcement })) return false;
    if (!body) return true;

    const script = createScript(launch, channel);
    const values = createValues((onChange) => createValueCache(script, onChange));
    let run = (): void => {
      const { ownWindow, start: begin } = launch.window === 'real' ? realWindow : createPrivateWindow(script);
      const scope = createScope(script, values, ownWindow);
      const main = apply(body, ownWindow, [])(scope);
      const args: unknown[] = [];
      each(launch.redeclared, (name) => push(args, scope[name]));
      // A context-menu script runs again at each click, in the same scope.
      run = () => void apply(main, ownWindow, args);
      begin(run);
    };

    scripts[announcement.token] = script;
    script.on(announcement.runAt === 'context-menu' ? 'context-menu' : 'run', () => run());
    if (launch.values) values.watch();
    if (announcement.runAt === 'document-start') run();
    return true;
  };
}
