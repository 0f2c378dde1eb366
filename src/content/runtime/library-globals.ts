import { apply, bare, each, keys, method, push, put, SafeProxy, table } from './natives.ts';
import { type AnyFunction, type Bag, page } from './page-globals.ts';

const sourceOf = method('Function', 'toString');
const includes = method('String', 'includes');

/**
 * A library's `var Vue = …` is a global in a `<script>` but local in a userscript. Its plugins look for it on `window`,
 * and code that it generates, such as a compiled template, in the global scope. This shows it to both, and not to the page.
 */
export function shareLibraryGlobals(ownWindow: object | undefined): {
  share(declared: Bag): void;
  OwnFunction: unknown;
} {
  const shared = table<unknown>();

  function generate(native: AnyFunction, args: unknown[]): unknown {
    const made = apply(native, undefined, args);
    const source = sourceOf<string>(made);
    const names: string[] = [];
    const values: unknown[] = [];
    each(keys(shared), (name) => {
      if (!includes(source, name)) return;
      push(names, name);
      push(values, shared[name]);
    });
    if (names.length === 0) return made;
    push(names, `return ${source}`);
    return apply(apply(native, undefined, names) as AnyFunction, undefined, values);
  }

  return {
    share: (declared) =>
      each(keys(declared), (name) => {
        shared[name] = declared[name];
        if (ownWindow) put(ownWindow, name, declared[name]);
      }),
    OwnFunction: new SafeProxy(
      page.Function as AnyFunction,
      bare<ProxyHandler<AnyFunction>>({
        apply: (native, _, args) => generate(native, args),
        construct: (native, args) => generate(native, args) as object,
      }),
    ),
  };
}
