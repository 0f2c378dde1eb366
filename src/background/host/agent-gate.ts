import { type Agent, hasScope } from '../../core/agent/model.ts';
import { type AgentApis, agentApis } from '../../core/api/agent-apis.ts';
import { createDispatch } from '../../core/api/contract.ts';
import { uploadsFolder } from '../../core/api/workspace-apis.ts';
import { HostError } from '../../core/errors.ts';
import type { Handle } from '../../core/rpc/session.ts';
import { execute } from '../features/agents/execute.ts';
import { agentSource } from '../features/agents/keys.ts';
import { listPage, recall } from '../features/agents/recall.ts';
import type { AgentCall } from '../features/agents/resolve.ts';
import { save } from '../features/agents/save.ts';
import type { Caller } from '../features/caller.ts';
import type { Services } from './services.ts';

/** An agent has its key's scopes, and sees only its key's spaces, also through the skills that it runs. */
export function createAgentGate({ skills: deps, directory, workspace }: Services): (agent: Agent) => Handle {
  const readAttachment = async (id: string): Promise<Blob> => (await workspace.read(`${uploadsFolder}/${id}`)).data;
  const dispatch = createDispatch<AgentApis, AgentCall>(
    agentApis,
    {
      recall_cloud_skill: (input, call) => recall(call, input),
      save_cloud_skill: (input, call) => save(call, input),
      execute_cloud_skill: (input, call) => execute(call, input, readAttachment),
      list_skills: (input, call) => listPage(call, input),
    },
    ({ scope }, { agent }) => {
      if (hasScope(agent, scope)) return;
      throw new HostError(
        'forbidden',
        `This key lacks the scope ${scope}. The user can create one that has it, under Agents in Skillmonkey's options.`,
      );
    },
  );

  return (agent) =>
    ({ name, input }, { signal, progress }) => {
      const caller: Caller = {
        source: agentSource(agent),
        signal,
        progress,
        mayConnect: () => false,
        maySee: async (id) => agent.spaces.includes((await directory.findById(id))?.skill.space ?? ''),
        log(): void {},
      };
      return dispatch(name, input, { deps, directory, agent, caller });
    };
}
