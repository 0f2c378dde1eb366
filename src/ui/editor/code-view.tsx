import { unifiedMergeView } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { type ReactNode, useEffect, useRef } from 'react';
import { setup, showLine } from './setup.ts';

/** Code to read, or with `original` what changed in it. */
export default function CodeView({
  code,
  original,
  label,
  path = 'script.user.js',
  line,
}: {
  code: string;
  original?: string;
  label: string;
  path?: string;
  /** Where to put the cursor. */
  line?: number;
}): ReactNode {
  const host = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const diff =
      original === undefined || original === code
        ? []
        : unifiedMergeView({ original, mergeControls: false, collapseUnchanged: {}, diffConfig: { timeout: 1000 } });
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: code,
      extensions: [setup(label, path), EditorState.readOnly.of(true), EditorView.lineWrapping, diff],
    });
    if (line) showLine(view, line);
    return () => view.destroy();
  }, [code, original, label, path, line]);

  return <div ref={host} />;
}
