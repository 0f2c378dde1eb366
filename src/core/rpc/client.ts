import type { Call, Contracts } from '../api/contract.ts';
import { fromWire, HostError, messageOf } from '../errors.ts';
import type { LogLine } from '../log.ts';
import type { Reply, Request } from './server.ts';

export interface Channel {
  send(request: Request): void;
  close(): void;
}

export type OpenChannel = (receive: (reply: Reply) => void, closed: () => void) => Channel;

export interface Client<Apis extends Contracts> {
  call: Call<Apis>;
  disconnect(): void;
}

/** Connects at the first call, and again after the other end went away. A call that was cut off is never repeated. */
export function createClient<Apis extends Contracts>(open: OpenChannel, onLog?: (line: LogLine) => void): Client<Apis> {
  const pending = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  let channel: Channel | undefined;
  let lastId = 0;

  function receive(reply: Reply): void {
    if (reply.type === 'log') {
      onLog?.(reply.line);
      return;
    }
    const call = pending.get(reply.id);
    pending.delete(reply.id);
    if (reply.type === 'error') call?.reject(fromWire(reply.error));
    else call?.resolve(reply.value as never);
  }

  function disconnect(): void {
    channel?.close();
    channel = undefined;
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
    } catch (error) {
      throw new HostError('interrupted', `Skillmonkey cannot be reached. Reload the page. (${messageOf(error)})`);
    }
  }

  const call: Call<Apis> = (name, input) =>
    new Promise((resolve, reject) => {
      channel ??= connect();
      const id = ++lastId;
      try {
        channel.send({ id, name, input });
        pending.set(id, { resolve, reject });
      } catch (error) {
        reject(new HostError('unsendable', `The arguments of ${name} cannot be sent: ${messageOf(error)}`));
      }
    });

  return { call, disconnect };
}
