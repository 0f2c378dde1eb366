import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Plugin } from 'vite';
import { builtInSkillsPath } from '../src/core/pages.ts';
import { parsePackage } from '../src/core/skill/parse-package.ts';

/** Writes the skills as one file, already parsed, so that a search for them starts no parser. */
export function builtInSkills(): Plugin {
  return {
    name: 'built-in-skills',
    generateBundle(): void {
      const skills = readdirSync('skills').map((name) => {
        const folder = join('skills', name);
        const files = readdirSync(folder, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map(({ parentPath, name: file }) => join(parentPath, file))
          .map((path) => ({ path: relative(folder, path).replaceAll('\\', '/'), text: readFileSync(path, 'utf8') }));
        const { manifest } = parsePackage({
          files: files.map(({ path, text }) => ({ path, bytes: new TextEncoder().encode(text) })),
        });
        return { manifest, files };
      });
      this.emitFile({ type: 'asset', fileName: builtInSkillsPath, source: JSON.stringify(skills) });
    },
  };
}
