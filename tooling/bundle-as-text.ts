import { build, type Plugin } from 'vite';

const pattern = /^\0?(bundle|bundle-file):(.+)$/;

/**
 * `import code from 'bundle:content/entry'` gives src/content/entry.ts and its imports as the text of one
 * expression, whose value is the entry's exports. Userscript registrations and `data:` Workers take code
 * as text, and must leave no global behind. `bundle-file:` gives the path of a file with that text.
 */
export function bundleAsText(target: string): Plugin {
  return {
    name: 'bundle-as-text',
    resolveId: (id: string): string | undefined => (pattern.test(id) ? `\0${id}` : undefined),
    async load(id: string): Promise<string | undefined> {
      const [, kind, name] = pattern.exec(id) ?? [];
      if (!name) return undefined;
      const licenses = `licenses/${name}.md`;
      const result = await build({
        configFile: false,
        publicDir: false,
        logLevel: 'warn',
        build: {
          write: false,
          target,
          license: { fileName: licenses },
          lib: { entry: `src/${name}.ts`, formats: ['iife'], name: 'entry' },
        },
      });
      if (!Array.isArray(result) || !result[0]) throw new Error(`Nothing was built for ${name}.`);
      const notices = result[0].output.find(({ fileName }) => fileName === licenses);
      if (notices?.type === 'asset' && String(notices.source).includes('\n## '))
        this.emitFile({ type: 'asset', fileName: licenses, source: notices.source });
      const source = `(()=>{'use strict';var entry;${result[0].output[0].code.trim()};return entry})()`;
      if (kind === 'bundle') return `export default ${JSON.stringify(source)}`;
      this.emitFile({ type: 'asset', fileName: `${name}.js`, source });
      return `export default '${name}.js'`;
    },
  };
}
