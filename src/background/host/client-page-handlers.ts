import type { clientPageApis } from '../../core/api/client-page-apis.ts';
import type { Handlers } from '../../core/api/contract.ts';
import type { Call } from '../features/caller.ts';
import { createKey } from '../features/clients/keys.ts';
import type { Services } from './services.ts';

export function clientPageHandlers(services: Services): Handlers<typeof clientPageApis, Call> {
  const { clientStore, links, spaces } = services;
  return {
    'clients.list': async () =>
      (await clientStore.list()).map(({ key: _key, ...client }) => ({
        ...client,
        connections: links.countOf(client.id),
      })),
    'clients.create': async (given) => ({ key: await createKey(services, given) }),
    'clients.revoke': ({ id }) => clientStore.delete(id),

    'spaces.list': () => spaces.list(),
    'spaces.subscribe': (subscription, { caller }) => spaces.subscribe(subscription, caller.signal),
    'spaces.move': (address, { caller }) => spaces.move(address, caller.signal),
    'spaces.refresh': ({ id }) => spaces.refresh(id),
    'spaces.unsubscribe': ({ id }) => spaces.unsubscribe(id),
  };
}
