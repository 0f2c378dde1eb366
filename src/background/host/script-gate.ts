import { createDispatch, type Dispatch } from '../../core/api/contract.ts';
import { type ScriptApis, scriptApis } from '../../core/api/script-apis.ts';
import { HostError } from '../../core/errors.ts';
import { browserHandlers } from './browser-handlers.ts';
import { requestHandlers } from './request-handlers.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';
import { skillHandlers } from './skill-handlers.ts';

/** The one gate that every script's call passes: the grant, then the schema, then the handler. */
export function createScriptGate(services: Services): Dispatch<ScriptCall> {
  const { values, documents, recountBadge } = services;
  return createDispatch<ScriptApis, ScriptCall>(
    scriptApis,
    {
      ...skillHandlers(services),
      ...requestHandlers(services),
      ...browserHandlers(services),
      'values.watch': ({ version }, { script, caller }) => values.watch(script, caller.address, version),
      'values.write': ({ changes, isAwaited, writer, sequence }, { script }) =>
        // A repeat changes nothing, but still ends only when the first has.
        values.write({ script, writer, changes: values.isNew(writer, sequence) ? changes : [] }, isAwaited),
      'document.report': async (_, { caller }) => {
        await documents.remember(caller.address, false);
        recountBadge(caller.address.tabId);
      },
    },
    ({ grants }, { caller }) => {
      if (grants === 'none needed' || grants.some((grant) => caller.grants.has(grant))) return;
      throw new HostError('not_granted', `Add "// @grant ${grants[0]}" to the header of "${caller.source.name}".`);
    },
  );
}
