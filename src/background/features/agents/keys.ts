import { formatKey, secretLength } from '../../../core/agent/key.ts';
import { toSigningKey } from '../../../core/agent/link.ts';
import type { Agent } from '../../../core/agent/model.ts';
import { HostError } from '../../../core/errors.ts';
import type { Source } from '../../../core/skill/model.ts';
import { announce } from '../../platform/announce.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import type { ApprovalStore } from '../../store/approval-store.ts';
import type { Links } from './links.ts';

export interface KeyDeps {
  agentStore: AgentStore;
  approvalStore: ApprovalStore;
  links: Links;
}

/** Below the ports that systems hand out by themselves, and above those that browsers block. */
const firstPorts = { lowest: 20_000, count: 12_000 };

export function agentSource({ id, name }: Agent): Source {
  return { kind: 'agent', id, name };
}

export async function createKey(
  { agentStore, links }: KeyDeps,
  given: Pick<Agent, 'name' | 'scopes' | 'spaces'>,
): Promise<string> {
  const secret = crypto.getRandomValues(new Uint8Array(secretLength));
  const agent = {
    ...given,
    id: `agent:${crypto.randomUUID()}`,
    createdAt: Date.now(),
    key: await toSigningKey(secret),
  };
  const { firstPort } = await agentStore.update((state) => {
    // A prompt names its caller, which must leave no doubt.
    if (state.agents.some(({ name }) => name === agent.name))
      throw new HostError('validation', `There is a client called "${agent.name}" already. Choose another name.`);
    return {
      ...state,
      agents: [...state.agents, agent],
      firstPort: state.firstPort ?? firstPorts.lowest + Math.floor(Math.random() * firstPorts.count),
    };
  });
  await links.dialAll();
  announce('agents');
  return formatKey({ firstPort, secret });
}

export async function revokeKey({ agentStore, approvalStore, links }: KeyDeps, id: string): Promise<void> {
  await agentStore.update((state) => ({
    ...state,
    agents: state.agents.filter((agent) => agent.id !== id),
    lastRevokedAt: Date.now(),
  }));
  links.revoke(id);
  await approvalStore.delete(
    (await approvalStore.list()).filter(({ callerId }) => callerId === id).map(({ key }) => key),
  );
  announce('agents');
  announce('approvals');
}
