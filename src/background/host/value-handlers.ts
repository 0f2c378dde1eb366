import type { Handlers } from '../../core/api/contract.ts';
import type { ScriptApis } from '../../core/api/script-apis.ts';
import type { ScriptCaller } from '../features/caller.ts';
import type { Owner } from '../features/values/values.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';

const ownerOf = (caller: ScriptCaller): Owner =>
  caller.kind === 'run' ? { id: caller.code.valuesId } : { id: caller.script.id, script: caller.script };

export const valueHandlers = ({
  values,
}: Services): Handlers<Pick<ScriptApis, 'values.watch' | 'values.write'>, ScriptCall> => ({
  'values.watch': ({ version }, { caller }) => values.watch(ownerOf(caller), caller.address, version),
  'values.write': ({ changes, isAwaited, ...numbering }, { caller }) =>
    values.write(ownerOf(caller), changes, isAwaited, numbering.writer ? numbering : undefined),
});
