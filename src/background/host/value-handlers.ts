import type { Handlers } from '../../core/api/contract.ts';
import type { ScriptApis } from '../../core/api/script-apis.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';

export const valueHandlers = ({
  values,
}: Services): Handlers<Pick<ScriptApis, 'values.watch' | 'values.write'>, ScriptCall> => ({
  'values.watch': ({ version }, { caller }) =>
    caller.kind === 'run'
      ? values.readOfSkill(caller.code.valuesId, version)
      : values.watch(caller.script, caller.address, version),
  'values.write': ({ changes, isAwaited, writer, sequence }, { caller }) => {
    if (caller.kind === 'run') return values.writeOfSkill(caller.code.valuesId, changes);
    // A repeat changes nothing, but still ends only when the first has.
    return values.write(
      { script: caller.script, writer, changes: values.isNew(writer, sequence) ? changes : [] },
      isAwaited,
    );
  },
});
