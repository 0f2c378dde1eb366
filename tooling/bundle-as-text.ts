import type { Plugin } from 'vite';
import { buildExpression } from './build-expression.ts';
import { noticesOfModules } from './notices.ts';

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
      const { expression: source, moduleIds } = await buildExpression(`src/${name}.ts`, target);
      const notices = noticesOfModules(moduleIds);
      if (notices) this.emitFile({ type: 'asset', fileName: `licenses/${name}.md`, source: notices });
      if (kind === 'bundle') return `export default ${JSON.stringify(source)}`;
      this.emitFile({ type: 'asset', fileName: `${name}.js`, source });
      return `export default '${name}.js'`;
    },
  };
}
