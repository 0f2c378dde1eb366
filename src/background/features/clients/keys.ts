import { formatKey, secretLength } from '../../../core/client/key.ts';
import { toSigningKey } from '../../../core/client/link.ts';
import type { McpClient } from '../../../core/client/model.ts';
import { HostError } from '../../../core/errors.ts';
import type { Source } from '../../../core/skill/model.ts';
import { announce } from '../../platform/announce.ts';
import type { ApprovalStore } from '../../store/approval-store.ts';
import type { ClientStore } from '../../store/client-store.ts';
import type { Links } from './links.ts';

export interface KeyDeps {
  clientStore: ClientStore;
  approvalStore: ApprovalStore;
  links: Links;
}

/** Below the ports that systems hand out by themselves, and above those that browsers block. */
const firstPorts = { lowest: 20_000, count: 12_000 };

export function clientSource({ id, name }: McpClient): Source {
  return { kind: 'agent', id, name };
}

export async function createKey(
  { clientStore, links }: KeyDeps,
  given: Pick<McpClient, 'name' | 'scopes' | 'spaces'>,
): Promise<string> {
  const secret = crypto.getRandomValues(new Uint8Array(secretLength));
  const client = {
    ...given,
    id: `client:${crypto.randomUUID()}`,
    createdAt: Date.now(),
    key: await toSigningKey(secret),
  };
  const { firstPort } = await clientStore.update((state) => {
    // A prompt names its caller, which must leave no doubt.
    if (state.clients.some(({ name }) => name === client.name))
      throw new HostError('validation', `There is a client called "${client.name}" already. Choose another name.`);
    return {
      ...state,
      clients: [...state.clients, client],
      firstPort: state.firstPort ?? firstPorts.lowest + Math.floor(Math.random() * firstPorts.count),
    };
  });
  await links.dialAll();
  announce('clients');
  return formatKey({ firstPort, secret });
}

export async function revokeKey({ clientStore, approvalStore, links }: KeyDeps, id: string): Promise<void> {
  await clientStore.update((state) => ({
    ...state,
    clients: state.clients.filter((client) => client.id !== id),
    lastRevokedAt: Date.now(),
  }));
  links.revoke(id);
  await approvalStore.delete(
    (await approvalStore.list()).filter(({ callerId }) => callerId === id).map(({ key }) => key),
  );
  announce('clients');
  announce('approvals');
}
