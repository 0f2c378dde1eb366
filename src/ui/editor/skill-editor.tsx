import type { ReactNode } from 'react';
import type { Problem } from '../../core/problem.ts';
import { checkPackage } from '../../core/skill/parse-package.ts';
import { CodeEditor, type CodeEditorProps } from './code-editor.tsx';

export default function SkillEditor(props: Omit<CodeEditorProps, 'label' | 'findProblems'>): ReactNode {
  return <CodeEditor {...props} label={props.path} findProblems={findProblems} />;
}

function findProblems(path: string, code: string): Problem[] {
  return checkPackage([{ path, bytes: new TextEncoder().encode(code) }]);
}
