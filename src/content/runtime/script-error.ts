import type { WireError } from '../../core/errors.ts';
import { bare, OwnError, put } from './natives.ts';

export type ScriptError = Error & Pick<WireError, 'code'>;

export function toError(wire: WireError): ScriptError {
  const { code, message, thrown } = bare(wire);
  const error = new OwnError(message) as ScriptError;
  put(error, 'code', code);
  // What scripts written for ScriptCat look for.
  if (code === 'timeout') put(error, 'errorCode', 'tool_timeout');
  if (thrown) {
    put(error, 'name', thrown.name);
    put(error, 'stack', thrown.stack);
  }
  return error;
}
