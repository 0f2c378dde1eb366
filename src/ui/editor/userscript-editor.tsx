import type { ReactNode } from 'react';
import { checkUserscript } from '../../core/userscript/check.ts';
import { t } from '../shared/messages.ts';
import { CodeEditor } from './code-editor.tsx';

export default function UserscriptEditor(props: { code: string; onChange(code: string): void }): ReactNode {
  return <CodeEditor {...props} path="script.user.js" label={t('editorLabel')} findProblems={checkUserscript} />;
}
