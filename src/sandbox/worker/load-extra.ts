import { withSourceName } from '../../core/source-text.ts';

/** Under the runtime's name, so that its frames stay out of a script's stack. */
export function loadExtra<Exports>(expression: string): Exports {
  return self.eval(withSourceName(expression, 'skillmonkey-runtime'));
}
