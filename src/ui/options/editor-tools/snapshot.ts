import type { Problem } from '../../../core/problem.ts';
import type { EditorSnapshot } from '../../../core/protocol/tool.ts';
import { checkPackage } from '../../../core/skill/parse-package.ts';
import { checkUserscript } from '../../../core/userscript/check.ts';
import { withoutBom } from '../../skill/file-content.ts';
import type { Edited } from './editor-tools.tsx';

/** What a tool gets of the editor, with the text as the editor shows it. Loaded when first needed, as it brings the parsers. */
export function takeSnapshot({ kind, name, files }: Edited): EditorSnapshot {
  const texts = new Map(
    Array.from(files, ([path, content]) => [
      path,
      typeof content === 'string' ? withoutBom(content).replace(/\r\n?/g, '\n') : null,
    ]),
  );
  const problems: Problem[] =
    kind === 'skill'
      ? checkPackage(Array.from(texts, ([path, text]) => ({ path, bytes: new TextEncoder().encode(text ?? '') })))
      : [...texts].flatMap(([path, text]) => checkUserscript(path, text ?? ''));

  const lintErrors = Array.from(
    Map.groupBy(problems, ({ file }) => file),
    ([path, own]) => {
      const lines = (texts.get(path) ?? '').split('\n');
      const errors = own.map(({ line, message }) => {
        const from = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
        return { line, column: 1, from, to: from + (lines[line - 1]?.length ?? 0), message };
      });
      return [path, errors];
    },
  );
  return {
    scriptName: name,
    files: [...texts],
    lintErrors: Object.fromEntries(lintErrors),
    takesNewFiles: kind === 'skill',
  };
}
