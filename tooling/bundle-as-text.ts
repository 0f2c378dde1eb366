import { build, type Plugin } from 'vite';

const prefix = 'bundle:';

/**
 * `import code from 'bundle:content/entry'` gives src/content/entry.ts and its imports as the text of one
 * expression, whose value is the entry's exports. Userscript registrations and `data:` Workers
 * take code as text, and must leave no global behind.
 */
export function bundleAsText(target: string): Plugin {
  return {
    name: 'bundle-as-text',
    resolveId: (id: string): string | undefined => (id.startsWith(prefix) ? `\0${id}` : undefined),
    async load(id: string): Promise<string | undefined> {
      if (!id.startsWith(`\0${prefix}`)) return undefined;
      const entry = `src/${id.slice(prefix.length + 1)}.ts`;
      const result = await build({
        configFile: false,
        publicDir: false,
        logLevel: 'warn',
        build: { write: false, target, lib: { entry, formats: ['iife'], name: 'entry' } },
      });
      if (!Array.isArray(result) || !result[0]) throw new Error(`Nothing was built for ${entry}.`);
      const expression = `(()=>{'use strict';var entry;${result[0].output[0].code.trim()};return entry})()`;
      return `export default ${JSON.stringify(expression)}`;
    },
  };
}
