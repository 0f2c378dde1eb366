import { at, fileError, HostError } from '../errors.ts';
import { type Problem, problemsOf } from '../problem.ts';
import { assertSyntax } from '../syntax.ts';
import { decodeUtf8 } from '../utf8.ts';
import type { SkillManifest, SkillScript } from './model.ts';
import { entryOf, fileNameOf, type RawFile } from './package-files.ts';
import { hasScriptHeader, parseSkillScript } from './script-header.ts';
import { parseSkillMd } from './skill-md.ts';

/** These may quote a header without being a script. */
const otherLanguages = /\.(md|markdown|py|sh|json|html|tsx?|ya?ml)$/i;
const javaScript = /\.[cm]?js$/i;

/** With `isStrict`, every file in scripts/ must be a script. Otherwise one with no header is there to be read. */
export function parsePackage({ files, isStrict = false }: { files: readonly RawFile[]; isStrict?: boolean }): {
  manifest: SkillManifest;
  warnings: string[];
} {
  const warnings: string[] = [];
  const entry = entryOf(files);
  if (!entry) throw new HostError('invalid_file', 'A skill needs a SKILL.cat.md or SKILL.md.');
  const head = parseSkillMd(entry.path, decodeUtf8(entry.path, entry.bytes), warnings);

  const scripts = new Map<string, SkillScript>();
  for (const file of files) addScript(scripts, file, isStrict, warnings);

  const referenceNames = files.filter(({ path }) => path.startsWith('references/')).map(({ path }) => fileNameOf(path));
  return { manifest: { ...head, scripts: [...scripts.values()], referenceNames }, warnings };
}

/** The same checks, but one file's error does not hide another's. */
export function checkPackage(files: readonly RawFile[]): Problem[] {
  const entry = entryOf(files);
  const scripts = new Map<string, SkillScript>();
  return files.flatMap((file) =>
    problemsOf(file.path, (warnings) =>
      file === entry
        ? parseSkillMd(file.path, decodeUtf8(file.path, file.bytes), warnings)
        : addScript(scripts, file, false, warnings),
    ),
  );
}

export function checkScript(file: string, code: string): Problem[] {
  return problemsOf(file, (warnings) => {
    parseSkillScript(file, code, warnings);
    assertSyntax(file, code, 'body');
  });
}

function addScript(scripts: Map<string, SkillScript>, file: RawFile, isStrict: boolean, warnings: string[]): void {
  const { path, bytes } = file;
  if (!(isStrict ? path.startsWith('scripts/') : isScript(file, warnings))) return;
  const text = decodeUtf8(path, bytes);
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

function isScript({ path, bytes }: RawFile, warnings: string[]): boolean {
  const isInScripts = path.startsWith('scripts/');
  const isJavaScript = javaScript.test(path);
  if (otherLanguages.test(path) || !(isInScripts || isJavaScript)) return false;

  // In another encoding, a header would go unnoticed.
  const hasHeader = hasScriptHeader(
    isInScripts && isJavaScript ? decodeUtf8(path, bytes) : new TextDecoder().decode(bytes),
  );
  if (isJavaScript && isInScripts !== hasHeader) {
    const lack = hasHeader ? 'is not in scripts/' : 'has no "// ==SkillScript==" header';
    warnings.push(at({ file: path }, `This file ${lack}, so it can be read but not run.`));
  }
  return isInScripts && hasHeader;
}
