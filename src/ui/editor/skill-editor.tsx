import type { ReactNode } from 'react';
import { checkFile } from '../../core/skill/parse-package.ts';
import { CodeEditor, type CodeEditorProps } from './code-editor.tsx';

export default function SkillEditor(props: Omit<CodeEditorProps, 'label' | 'findProblems'>): ReactNode {
  return <CodeEditor {...props} label={props.path} findProblems={checkFile} />;
}
