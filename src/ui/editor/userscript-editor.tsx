import type { ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import { assertSyntax } from '../../core/syntax.ts';
import { parseUserscript } from '../../core/userscript/metadata.ts';
import { t } from '../shared/messages.ts';
import CodeEditor, { type Problem } from './code-editor.tsx';

export default function UserscriptEditor(props: { code: string; onChange(code: string): void }): ReactNode {
  return <CodeEditor {...props} label={t('editorLabel')} findProblems={findProblems} />;
}

/** The same checks that saving makes. */
function findProblems(code: string): Problem[] {
  const problems: Problem[] = [];
  const add = (severity: Problem['severity'], text: string): void => {
    const [, line = '1', message = text] = /^(?::(\d+))?: (.*)$/s.exec(text) ?? [];
    problems.push({ severity, line: Number(line), message });
  };
  try {
    for (const warning of parseUserscript('', code).warnings) add('warning', warning);
    assertSyntax('', code, 'body');
  } catch (error) {
    add('error', messageOf(error));
  }
  return problems;
}
