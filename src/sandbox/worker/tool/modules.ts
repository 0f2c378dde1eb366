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
  const standard = { fetch, Request, Response, Headers, FormData, AbortController, AbortSignal, ReadableStream };
  return withUnsupportedRest('', {
    __esModule: true,
    ...standard,
    Storage,
    Path,
    Script: withUnsupportedRest('Script.', facts),
  });
}

/** Compiles the modules once. Each call of the result evaluates them afresh, so that no call sees another's state. */
export function linkModules(modules: ToolModule[], scripting: object): () => Promise<void> {
  const linked = new Map(
    modules.map(({ path, code, imports }, index) => {
      // Only the entry can wait, as an import gives its module at once.
      const source = `(${index === 0 ? 'async ' : ''}function(module,exports,require){${withoutShebang(code)}\n})`;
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
