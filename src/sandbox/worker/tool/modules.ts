import * as Path from 'pathe';
import type { ToolModule } from '../../../core/skill/model.ts';
import { withoutShebang, withSourceName } from '../../../core/source-text.ts';
import { withUnsupportedRest } from './unsupported.ts';

type Factory = (module: { exports: object }, exports: object, require: (specifier: string) => unknown) => unknown;

export function createScriptingModule(name: string, Storage: object): object {
  const facts = {
    env: 'assistant_tool',
    name,
    directory: '/',
    metadata: { name },
    queryParameters: {},
    exit(): void {},
  };
  const standard = {
    fetch: fetchWithTimeout,
    Request,
    Response,
    Headers,
    FormData,
    AbortController,
    AbortSignal,
    ReadableStream,
  };
  return withUnsupportedRest('', {
    __esModule: true,
    ...standard,
    Storage,
    Path,
    Script: withUnsupportedRest('Script.', facts),
  });
}

/** In the Scripting app, `timeout` is in seconds. */
function fetchWithTimeout(input: RequestInfo | URL, init: RequestInit & { timeout?: number } = {}): Promise<Response> {
  if (!init.timeout) return fetch(input, init);
  const late = new AbortController();
  const timer = setTimeout(
    () => late.abort(new DOMException(`The request timed out after ${init.timeout} s.`, 'TimeoutError')),
    init.timeout * 1000,
  );
  const signal = AbortSignal.any([late.signal, ...(init.signal ? [init.signal] : [])]);
  return fetch(input, { ...init, signal }).finally(() => clearTimeout(timer));
}

/** Compiles the modules once. Each call of the result evaluates them afresh, so that no call sees another's state. */
export function linkModules(modules: ToolModule[], scripting: object): () => Promise<void> {
  const linked = new Map(
    modules.map(({ path, code, imports }, index) => {
      // Only the entry can wait, as an import gives its module at once. The block lets it declare a `module` of its own.
      const source = `(${index === 0 ? 'async ' : ''}function(module,exports,require){'use strict';{${withoutShebang(code)}\n}})`;
      return [path, { factory: self.eval(withSourceName(source, path)) as Factory, imports: new Map(imports) }];
    }),
  );

  return async () => {
    const loaded = new Map<string, { exports: object }>();

    function evaluate(path: string): unknown {
      const { factory, imports } = linked.get(path) ?? {};
      const module = { exports: {} };
      loaded.set(path, module);
      return factory?.(module, module.exports, (specifier) => {
        if (specifier === 'scripting') return scripting;
        // A bundled library has run as a global script.
        if (specifier.startsWith('bundled:')) return self;
        const target = imports?.get(specifier);
        if (!target) throw new Error(`"${specifier}" cannot be imported: a path must be written out in the import.`);
        if (!loaded.has(target)) evaluate(target);
        return loaded.get(target)?.exports;
      });
    }

    await evaluate(modules[0]?.path ?? '');
  };
}
