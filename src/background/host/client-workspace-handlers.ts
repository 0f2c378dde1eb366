import type { ClientApis } from '../../core/api/client-apis.ts';
import type { Handlers } from '../../core/api/contract.ts';
import { HostError } from '../../core/errors.ts';
import { formatBytes, limits } from '../../core/limits.ts';
import type { Call } from '../features/caller.ts';
import type { Services } from './services.ts';

type Apis = Pick<ClientApis, keyof ClientApis & `workspace.${string}`>;

export function clientWorkspaceHandlers({ workspace, approvals }: Services): Handlers<Apis, Call> {
  return {
    'workspace.list': async ({ path }, { caller }) => {
      await approvals.requireWorkspace(caller);
      return workspace.list(path);
    },
    'workspace.read': async ({ path: given }, { caller }) => {
      await approvals.requireWorkspace(caller);
      const { path, data } = await workspace.read(given);
      if (data.size > limits.copiedFileBytes)
        throw new HostError('limit_exceeded', `${path} is larger than ${formatBytes(limits.copiedFileBytes)}.`);
      return { path, content: (await data.bytes()).toBase64() };
    },
    'workspace.write': async ({ path, content, overwrite }, { caller }) => {
      await approvals.requireWorkspace(caller);
      if (!overwrite && (await workspace.has(path)))
        throw new HostError(
          'validation',
          `${path} is in the workspace already. Give another path, or overwrite: true.`,
        );
      return workspace.write(path, Uint8Array.fromBase64(content));
    },
  };
}
