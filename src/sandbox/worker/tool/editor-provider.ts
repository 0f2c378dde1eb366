import type { EditorSnapshot, ToolOutcome } from '../../../core/protocol/tool.ts';
import { isFileName } from '../../../core/skill/package-files.ts';
import { type BlockEdit, insertLines, type LineEdit, replaceParts } from './text-edits.ts';

interface EditorDeps {
  mayWrite(): boolean;
  showDiff(path: string, proposed: string): void;
}

/** `ScriptEditorProvider`, on a copy of the editor's files. The editor gets the edits once the tool has succeeded. */
export function createEditor(
  { scriptName, files: original, lintErrors, takesNewFiles }: EditorSnapshot,
  { mayWrite, showDiff }: EditorDeps,
): { provider: object; edits(): ToolOutcome['edits'] } {
  const files = new Map(original);
  const edited = new Map<string, string>();
  const tidy = (path: string): string =>
    String(path)
      .normalize()
      .replace(/^(\.?\/)+|\/+$/g, '');
  const folders = (): string[] => [
    ...new Set(
      [...files.keys()].flatMap((path) => Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))),
    ),
  ];

  function write(path: string, text: unknown): boolean {
    if (!mayWrite() || typeof text !== 'string') return false;
    files.set(path, text);
    edited.set(path, text);
    return true;
  }

  async function change(given: string, edit: (text: string) => string | undefined): Promise<boolean> {
    const text = files.get(tidy(given));
    return typeof text === 'string' && write(tidy(given), edit(text));
  }

  const provider = {
    scriptName,
    exists: (path: string) => files.has(tidy(path)) || folders().includes(tidy(path)),
    getAllFolders: folders,
    getAllFiles: () => [...files.keys()],
    getLintErrors: () => structuredClone(lintErrors),
    getFileContent: async (path: string) => files.get(tidy(path)) ?? null,
    updateFileContent: (path: string, content: string) => change(path, () => content),
    async writeToFile(given: string, content: string): Promise<boolean> {
      const path = tidy(given);
      return (
        (files.has(path) || (takesNewFiles && isFileName(path) && !folders().includes(path))) && write(path, content)
      );
    },
    insertContent: (path: string, edits: LineEdit[]) => change(path, (text) => insertLines(text, edits)),
    replaceInFile: (path: string, edits: (LineEdit | BlockEdit)[]) => change(path, (text) => replaceParts(text, edits)),
    openDiffEditor: (path: string, proposed: string) => showDiff(tidy(path), String(proposed)),
  };
  return { provider, edits: () => [...edited] };
}
