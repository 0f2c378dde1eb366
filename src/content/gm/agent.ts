import { type AgentNamespace, agentMethods } from '../../core/api/agent-methods.ts';
import { each, keys, put } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';

/** One namespace of `CAT.agent`. */
export function agentFacade({ request }: Script, namespace: AgentNamespace): object {
  const methods: Record<string, readonly string[]> = agentMethods[namespace];
  const facade = {};
  each(keys(methods), (method) =>
    put(facade, method, (...args: unknown[]) => {
      const input = {};
      let index = 0;
      each(methods[method] ?? [], (field) => {
        // Reading past the end would reach the page's prototypes.
        if (index < args.length) put(input, field, args[index++] ?? undefined);
      });
      return request(`${namespace}.${method}` as never, input as never);
    }),
  );
  return facade;
}
