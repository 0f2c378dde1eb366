import type { WireError } from '../../core/errors.ts';
import { limits } from '../../core/limits.ts';
import { format } from './console.ts';

/** Scripts can throw anything, even an object that throws when it is read. */
export function describeThrown(thrown: unknown, file: string): WireError {
  try {
    const { name, message, stack } = Object(thrown) as Partial<Record<keyof Error, unknown>>;
    const errorName = typeof name === 'string' ? name : 'Error';
    const text = withHint((typeof message === 'string' ? message : format(thrown)).slice(0, limits.logLineLength * 8));
    const frames = (typeof stack === 'string' ? stack.split('\n') : [])
      .filter((line) => line.startsWith('    at ') && !line.includes('skillmonkey-runtime'))
      .map((line) => line.replace(/^ {4}at (?:async )?(?:\S+\.)?eval \((.*)\)$/, '    at $1'));
    if (frames.length === 0) frames.push(`    at ${file}`);
    return {
      code: 'script_error',
      message: text,
      thrown: { name: errorName, stack: [`${errorName}: ${text}`, ...frames].join('\n') },
    };
  } catch {
    return { code: 'script_error', message: `${file} threw a value that cannot be read.` };
  }
}

function withHint(message: string): string {
  const [, name] = /^(GM_\w+|CAT) is not defined$/.exec(message) ?? [];
  return name ? `${message}. Add "// @grant ${name === 'CAT' ? 'CAT.agent.…' : name}" to the header.` : message;
}
