import { type Diagnostic, linter, lintGutter } from '@codemirror/lint';
import { Transaction } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { setup } from './setup.ts';

export interface Problem {
  line: number;
  message: string;
  severity: 'error' | 'warning';
}

interface CodeEditorProps {
  code: string;
  label: string;
  onChange(code: string): void;
  findProblems(code: string): Problem[];
}

export default function CodeEditor({ code, label, onChange, findProblems }: CodeEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  /** What the editor holds, which spares comparing the whole text at each key. */
  const shown = useRef('');

  const report = useEffectEvent(({ state }: EditorView) => {
    shown.current = state.doc.toString();
    onChange(shown.current);
  });
  const diagnose = useEffectEvent(({ state: { doc } }: EditorView): Diagnostic[] =>
    findProblems(doc.toString()).map(({ line, ...problem }) => {
      const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
      return { ...problem, from, to };
    }),
  );

  useEffect(() => {
    const listener = EditorView.updateListener.of(
      (update) =>
        update.transactions.some((change) => change.docChanged && !change.isUserEvent('load')) && report(update.view),
    );
    const created = new EditorView({
      parent: host.current ?? undefined,
      doc: shown.current,
      extensions: [setup(label), listener, lintGutter(), linter((current) => diagnose(current), { delay: 400 })],
    });
    view.current = created;
    return () => created.destroy();
  }, [label]);

  useEffect(() => {
    if (!view.current || code === shown.current) return;
    shown.current = code;
    const { state } = view.current;
    // Undo must not lead back to an empty editor.
    const annotations = state.doc.length === 0 ? Transaction.addToHistory.of(false) : [];
    view.current.dispatch({ changes: { from: 0, to: state.doc.length, insert: code }, userEvent: 'load', annotations });
  }, [code]);

  return <div ref={host} className="editor" />;
}
