import type { clientPageApis } from '../../core/api/client-page-apis.ts';
import type { Handlers } from '../../core/api/contract.ts';
import type { Call } from '../features/caller.ts';
import { createKey, revokeKey } from '../features/clients/keys.ts';
import type { Services } from './services.ts';

export function clientPageHandlers(services: Services): Handlers<typeof clientPageApis, Call> {
  const { clientStore, links, spaces } = services;
  return {
    'clients.list': async () =>
      (await clientStore.get()).clients.map(({ key: _key, ...client }) => ({
        ...client,
        connections: links.countOf(client.id),
      })),
    'clients.create': async (given) => ({ key: await createKey(services, given) }),
    'clients.revoke': ({ id }) => revokeKey(services, id),

    'spaces.list': () => spaces.list(),
    'spaces.subscribe': (subscription) => spaces.subscribe(subscription),
    'spaces.refresh': ({ name }) => spaces.refresh(name),
    'spaces.unsubscribe': ({ name }) => spaces.unsubscribe(name),
  };
}
