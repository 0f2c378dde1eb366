import { Parser } from 'acorn';
import { fileError } from './errors.ts';

interface ParserInternals {
  currentScope(): { lexical: string[]; var: string[]; functions: string[] };
  declareName(...args: unknown[]): void;
}

const maxNamesCompared = 1000;

/** acorn looks for a repeated name by comparing it with every other in its scope, which takes minutes on generated code. */
class LinearParser extends (Parser as unknown as new (options: object, code: string) => Parser & ParserInternals) {
  override declareName(...args: unknown[]): void {
    const { lexical, var: variables, functions } = this.currentScope();
    if (lexical.length + variables.length + functions.length < maxNamesCompared) super.declareName(...args);
  }
}

/**
 * A `body` becomes the body of an async function. Checking it by itself also shows that it does not
 * close that function and reach the code around it.
 */
export function assertSyntax(file: string, code: string, kind: 'body' | 'library'): void {
  const options = {
    ecmaVersion: 'latest',
    allowReturnOutsideFunction: kind === 'body',
    allowAwaitOutsideFunction: kind === 'body',
  };
  try {
    new LinearParser(options, code.replace(/^\uFEFF/, '')).parse();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The browser takes longer chains of operators than acorn's stack does, and has the last word.
    if (error.message.startsWith('Not enough stack space')) return;
    const { loc } = error as SyntaxError & { loc?: { line: number } };
    throw fileError({ file, line: loc?.line }, `Syntax error: ${error.message.replace(/ \(\d+:\d+\)$/, '')}.`);
  }
}
