import { HostError } from './errors.ts';

/** A finding in one file, for an editor or the terminal. */
export interface Problem {
  file: string;
  line: number;
  severity: 'error' | 'warning';
  message: string;
}

/** Runs a check whose warnings and error start with a file or `file:line`, as `at` writes them. It may name `others` too. */
export function problemsOf(checked: string, check: (warnings: string[]) => void, others: string[] = []): Problem[] {
  const toProblem = (severity: Problem['severity'], text: string): Problem => {
    const file = others.find((other) => text.startsWith(`${other}:`)) ?? checked;
    const [, line = '1', message = text] =
      (text.startsWith(file) && /^(?::(\d+))?: (.*)$/s.exec(text.slice(file.length))) || [];
    return { file, line: Number(line), severity, message };
  };

  const warnings: string[] = [];
  const errors: Problem[] = [];
  try {
    check(warnings);
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    errors.push(toProblem('error', error.message));
  }
  return [...warnings.map((text) => toProblem('warning', text)), ...errors];
}
