import type { Handlers } from '../../core/api/contract.ts';
import type { ScriptApis } from '../../core/api/script-apis.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';

/** A run's values are its skill's, whose id is its token. */
export const valueHandlers = ({
  values,
}: Services): Handlers<Pick<ScriptApis, 'values.watch' | 'values.write'>, ScriptCall> => ({
  'values.watch': ({ version }, { userscript, caller: { address } }) =>
    userscript ? values.watch(userscript, address, version) : values.readOfSkill(address.token, version),
  'values.write': ({ changes, isAwaited, writer, sequence }, { userscript, caller }) => {
    if (!userscript) return values.writeOfSkill(caller.address.token, changes);
    // A repeat changes nothing, but still ends only when the first has.
    return values.write(
      { script: userscript, writer, changes: values.isNew(writer, sequence) ? changes : [] },
      isAwaited,
    );
  },
});
