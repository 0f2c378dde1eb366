import type { agentPageApis } from '../../core/api/agent-page-apis.ts';
import type { Handlers } from '../../core/api/contract.ts';
import { createKey, revokeKey } from '../features/agents/keys.ts';
import type { Caller } from '../features/caller.ts';
import type { Services } from './services.ts';

export function agentPageHandlers(services: Services): Handlers<typeof agentPageApis, Caller> {
  const { agentStore, links, spaces } = services;
  return {
    'agents.list': async () =>
      (await agentStore.get()).agents.map(({ key: _key, ...agent }) => ({
        ...agent,
        connections: links.countOf(agent.id),
      })),
    'agents.create': async (given) => ({ key: await createKey(services, given) }),
    'agents.revoke': ({ id }) => revokeKey(services, id),

    'spaces.list': () => spaces.list(),
    'spaces.subscribe': (subscription) => spaces.subscribe(subscription),
    'spaces.refresh': ({ name }) => spaces.refresh(name),
    'spaces.unsubscribe': ({ name }) => spaces.unsubscribe(name),
  };
}
