import type { Call, CallOptions, Contracts } from '../api/contract.ts';
import { fromWire, HostError, messageOf } from '../errors.ts';
import type { Cancel, Reply, Request } from './server.ts';

export interface Channel {
  send(message: Request | Cancel): void;
  close(): void;
}

export type OpenChannel = (receive: (reply: Reply) => void, closed: () => void) => Channel;

export interface Client<Apis extends Contracts> {
  call: Call<Apis>;
  /** For a relay, which passes on calls that it does not look into. */
  forward(name: string, input: unknown, options: CallOptions): Promise<unknown>;
  /** Until then, the other end may still be starting. */
  hasHeardBack(): boolean;
  disconnect(): void;
}

interface Pending extends CallOptions {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export function unsendable(api: string, error: unknown): HostError {
  return new HostError('unsendable', `The arguments of ${api} cannot be sent: ${messageOf(error)}`);
}

/** Connects at the first call, and again after the other end went away. A call that was cut off is never repeated. */
export function createClient<Apis extends Contracts>(
  open: OpenChannel,
  onNotice?: (notice: Exclude<Reply, { id: number }>) => void,
): Client<Apis> {
  const pending = new Map<number, Pending>();
  let channel: Channel | undefined;
  let lastId = 0;
  let hasHeardBack = false;

  function receive(reply: Reply): void {
    hasHeardBack = true;
    if (!('id' in reply)) {
      onNotice?.(reply);
      return;
    }
    const call = pending.get(reply.id);
    if (reply.type === 'progress') {
      call?.onProgress?.(reply.progress);
      return;
    }
    pending.delete(reply.id);
    if (reply.type === 'error') call?.reject(fromWire(reply.error));
    else call?.resolve(reply.value);
  }

  function disconnect(): void {
    channel?.close();
    channel = undefined;
    hasHeardBack = false;
    for (const { reject } of pending.values()) {
      reject(
        new HostError(
          'interrupted',
          'The call was interrupted, as Skillmonkey restarted or the page was left. It was not repeated.',
        ),
      );
    }
    pending.clear();
  }

  function connect(): Channel {
    try {
      return open(receive, disconnect);
    } catch {
      throw new HostError('interrupted', 'Skillmonkey has been updated or switched off. Reload the page.');
    }
  }

  function forward(name: string, input: unknown, { token, signal, onProgress }: CallOptions = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw new HostError('cancelled', 'The call was cancelled.');
      channel ??= connect();
      const id = ++lastId;
      try {
        channel.send({ id, name, input, token });
        pending.set(id, { resolve, reject, onProgress });
        signal?.addEventListener('abort', () => pending.has(id) && channel?.send({ cancel: id }));
      } catch (error) {
        reject(unsendable(name, error));
      }
    });
  }

  return { call: forward as Call<Apis>, forward, hasHeardBack: () => hasHeardBack, disconnect };
}
