import { formatKey, secretLength } from '../../../core/client/key.ts';
import { toSigningKey } from '../../../core/client/link.ts';
import type { McpClient } from '../../../core/client/model.ts';
import type { Source } from '../../../core/skill/model.ts';
import { personalSpace } from '../../../core/skill/space.ts';
import type { ClientStore } from '../../store/client-store.ts';
import type { SpaceStore } from '../../store/space-store.ts';
import type { Links } from './links.ts';

export interface KeyDeps {
  clientStore: ClientStore;
  spaceStore: SpaceStore;
  links: Links;
}

/** Below the ports that systems hand out by themselves, and above those that browsers block. */
const firstPorts = { lowest: 20_000, count: 12_000 };

export function clientSource({ id, name }: McpClient): Source {
  return { kind: 'client', id, name };
}

export async function createKey(
  { clientStore, spaceStore, links }: KeyDeps,
  given: Pick<McpClient, 'name' | 'scopes' | 'spaceIds'>,
): Promise<string> {
  for (const id of given.spaceIds) if (id !== personalSpace) await spaceStore.get(id);
  const secret = crypto.getRandomValues(new Uint8Array(secretLength));
  const client = {
    ...given,
    id: `client:${crypto.randomUUID()}`,
    createdAt: Date.now(),
    key: await toSigningKey(secret),
  };
  const firstPort = await clientStore.add(client, firstPorts.lowest + Math.floor(Math.random() * firstPorts.count));
  await links.dialAll();
  return formatKey({ firstPort, secret });
}
