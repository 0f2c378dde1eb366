import { fileError } from '../errors.ts';
import { assertSyntax } from '../syntax.ts';
import type { SkillManifest, SkillScript } from './model.ts';
import { entryPath, fileNameOf, type TextFile } from './package-files.ts';
import { parseSkillScript } from './script-header.ts';
import { parseSkillMd } from './skill-md.ts';

export function parsePackage(files: readonly TextFile[]): { manifest: SkillManifest; warnings: string[] } {
  const warnings: string[] = [];
  const entry = parseSkillMd(entryPath, files.find(({ path }) => path === entryPath)?.text ?? '', warnings);
  const filesIn = (folder: string): TextFile[] => files.filter(({ path }) => path.startsWith(`${folder}/`));

  const scripts = new Map<string, SkillScript>();
  for (const { path, text } of filesIn('scripts')) {
    const { script, nameLine } = parseSkillScript(path, text, warnings);
    const twin = scripts.get(script.name);
    if (twin) {
      throw fileError(
        { file: path, line: nameLine },
        `The name "${script.name}" is already used by ${twin.path}. Give each script its own @name.`,
      );
    }
    assertSyntax(path, text, 'body');
    scripts.set(script.name, script);
  }

  const referenceNames = filesIn('references').map(({ path }) => fileNameOf(path));
  return { manifest: { ...entry, scripts: [...scripts.values()], referenceNames }, warnings };
}
