import type { Program } from '../../core/protocol/supervisor.ts';
import { asAsyncFunction, asDataUrl, withSourceName } from '../../core/source-text.ts';

export type Main = (args: unknown) => Promise<unknown>;

/** Sets up the script's globals, runs its libraries and compiles its body. */
export function loadProgram({ script, libraries, config, info }: Program): Main {
  Object.assign(self, { window: self, GM_info: info, GM: { info } });
  Object.defineProperty(self, 'CAT_CONFIG', { value: Object.freeze(config), configurable: true });

  // As global scripts, unlike in eval, their top-level `const` and `class` reach the body too.
  for (const { name, code } of libraries) importScripts(asDataUrl(withSourceName(code, name)));
  return self.eval(withSourceName(`(${asAsyncFunction(script.code)})`, script.name)) as Main;
}
