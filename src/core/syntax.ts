import { parse } from 'acorn';
import { fileError } from './errors.ts';

/**
 * A `body` becomes the body of an async function. Checking it by itself also proves that it cannot
 * close that function and reach the code around it.
 */
export function assertSyntax(file: string, code: string, kind: 'body' | 'library'): void {
  try {
    parse(code.replace(/^\uFEFF/, ''), {
      ecmaVersion: 'latest',
      allowReturnOutsideFunction: kind === 'body',
      allowAwaitOutsideFunction: kind === 'body',
    });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const { loc } = error as SyntaxError & { loc?: { line: number } };
    throw fileError({ file, line: loc?.line }, `Syntax error: ${error.message.replace(/ \(\d+:\d+\)$/, '')}.`);
  }
}
