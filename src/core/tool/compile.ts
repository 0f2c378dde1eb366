import { tokenizer } from 'acorn';
import { type Transform, transform } from 'sucrase';
import { fileError, HostError, messageOf } from '../errors.ts';
import { splitLines } from '../lines.ts';
import { bundledPath } from '../skill/bundled.ts';
import type { SkillScript, ToolModule } from '../skill/model.ts';
import { assertSyntax } from '../syntax.ts';

/** Gives a file's text, or undefined if the package has no such file. */
export type ReadText = (path: string) => string | undefined;

const endings = ['', '.ts', '.tsx', '.js', '.jsx', '.json', '/index.ts', '/index.tsx', '/index.js', '.d.ts'];

/** The entry, then each module that it imports, and the bundled libraries that any of them imports. */
export function compileModules(
  entry: string,
  read: ReadText,
): { modules: ToolModule[]; requires: SkillScript['requires'] } {
  const paths = new Set([entry]);
  const modules: ToolModule[] = [];
  const libraries = new Map<string, number>();

  for (const path of paths) {
    const code = compile(path, read(path) ?? '');
    if (path !== entry) assertImportable(path, code);
    const imports: [string, string][] = [];
    for (const { specifier, line } of findImports(code)) {
      if (bundledPath(specifier)) libraries.set(specifier, line);
      else if (specifier !== 'scripting') {
        const target = resolve(path, specifier, read);
        if (!target) {
          const problem = specifier.startsWith('.')
            ? 'is not among the files'
            : 'is neither "scripting" nor a relative path';
          throw fileError({ file: path, line }, `"${specifier}" cannot be imported: it ${problem}.`);
        }
        imports.push([specifier, target]);
        paths.add(target);
      }
    }
    modules.push({ path, code, imports });
  }
  return { modules, requires: Array.from(libraries, ([url, line]) => ({ url, line })) };
}

/** To the body of a CommonJS module, in which every line keeps its number. */
export function compile(path: string, source: string): string {
  // In a .ts file, `<T>x` is a cast.
  const transforms: Transform[] = ['typescript', 'imports', ...(path.endsWith('.ts') ? [] : ['jsx' as const])];
  let code: string;
  try {
    code = path.endsWith('.json')
      ? `module.exports = JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(source)))})`
      : transform(source.replace(/\r\n?/g, '\n'), {
          transforms,
          disableESTransforms: true,
          production: true,
          jsxPragma: 'JSX.element',
          jsxFragmentPragma: 'JSX.fragment',
        }).code;
  } catch (error) {
    const { loc } = error as { loc?: { line: number } };
    throw fileError({ file: path, line: loc?.line }, `Syntax error: ${messageOf(error).replace(/ \(\d+:\d+\)$/, '')}.`);
  }
  assertSyntax(path, code, 'body');
  assertNoNamespace(path, source, code);
  return code;
}

/** The compiler drops a namespace whole, which is right only where nothing uses it as a value. */
function assertNoNamespace(file: string, source: string, code: string): void {
  const compiled = splitLines(code);
  let names: Set<string> | undefined;
  for (const [index, text] of splitLines(source).entries()) {
    const [, exported, name] = /^\s*(export\s+)?namespace\s+([\w$]+)/.exec(text) ?? [];
    if (!name || compiled[index]?.includes('namespace')) continue;
    names ??= new Set(
      Array.from(tokenizer(code, { ecmaVersion: 'latest' }), ({ start, end }) => code.slice(start, end)),
    );
    const holdsValues = exported && /^[ \t]+export (const|let|var|function|async|class|enum)\b/m.test(source);
    if (names.has(name) || holdsValues)
      throw fileError(
        { file, line: index + 1 },
        `The namespace ${name} cannot hold values. Use an object or a module.`,
      );
  }
}

function assertImportable(file: string, code: string): void {
  try {
    assertSyntax(file, code, 'library');
  } catch (error) {
    throw new HostError(
      'invalid_file',
      `${messageOf(error)} An imported file cannot use await or return at its top level.`,
    );
  }
}

/** By its tokens, so that a comment or a string cannot pass for an import. */
function findImports(code: string): { specifier: string; line: number }[] {
  const found: { specifier: string; line: number }[] = [];
  let before = ['', '', ''];
  for (const { start, end, loc, type } of tokenizer(code, { ecmaVersion: 'latest', locations: true })) {
    const [dot, name, bracket] = before;
    if (type.label === 'string' && dot !== '.' && name === 'require' && bracket === '(') {
      found.push({ specifier: code.slice(start + 1, end - 1), line: loc?.start.line ?? 1 });
    }
    before = [...before.slice(1), code.slice(start, end)];
  }
  return found;
}

function resolve(from: string, specifier: string, read: ReadText): string | undefined {
  if (!/^\.\.?(\/|$)/.test(specifier)) return undefined;
  const parts = from.split('/').slice(0, -1);
  for (const part of specifier.normalize().split('/')) {
    if (part === '..' && parts.pop() === undefined) return undefined;
    if (!/^\.{0,2}$/.test(part)) parts.push(part);
  }
  // TypeScript has its files imported under the name that they would be compiled to.
  const stems = [parts.join('/'), parts.join('/').replace(/\.jsx?$/, '')];
  return stems
    .flatMap((stem) => endings.map((ending) => (stem + ending).replace(/^\//, '')))
    .find((path) => read(path) !== undefined);
}
