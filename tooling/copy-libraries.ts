import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';
import { bundledLibraries, bundledPath } from '../src/core/skill/bundled.ts';

/** Copies the bundled libraries from their npm packages as they are, each with its licence beside it. */
export function copyLibraries(): Plugin {
  return {
    name: 'copy-libraries',
    generateBundle(): void {
      // Vite's list of licences misses what only a Worker imports.
      const source = readFileSync('node_modules/modern-tar/LICENSE');
      this.emitFile({ type: 'asset', fileName: 'licenses/modern-tar.txt', source });
      for (const [name, file] of Object.entries(bundledLibraries)) {
        const fileName = bundledPath(`bundled:${name}`);
        const folder = `node_modules/${/^(@[^/]+\/)?[^/]+/.exec(file)?.[0]}`;
        const licence = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
        this.emitFile({ type: 'asset', fileName, source: readFileSync(`node_modules/${file}`) });
        this.emitFile({
          type: 'asset',
          fileName: `${fileName}.LICENSE.txt`,
          source: readFileSync(`${folder}/${licence}`),
        });
      }
    },
  };
}
