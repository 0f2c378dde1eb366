import { type Problem, problemsOf } from '../problem.ts';
import { assertSyntax } from '../syntax.ts';
import { parseUserscript } from './metadata.ts';

/** The same checks that saving makes. */
export function checkUserscript(file: string, code: string): Problem[] {
  return [
    ...problemsOf(file, (warnings) => warnings.push(...parseUserscript(file, code).warnings)),
    ...problemsOf(file, () => assertSyntax(file, code, 'body')),
  ];
}
