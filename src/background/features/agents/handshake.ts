import { type Greeting, greetingSchema, handshakeMs, isProven, prove } from '../../../core/agent/link.ts';
import type { AgentRow } from '../../store/agent-store.ts';

/** The extension's half. Gives the agent whose key the other end holds, which learns nothing until it has proved that. */
export async function shakeHands(
  socket: WebSocket,
  port: number,
  listAgents: () => Promise<AgentRow[]>,
): Promise<AgentRow | undefined> {
  const send = (greeting: Greeting): void => socket.send(JSON.stringify(greeting));
  const signal = AbortSignal.timeout(handshakeMs);
  const own = crypto.randomUUID();
  await next(socket, 'open', signal);
  send({ nonce: own });
  const { data } = (await next(socket, 'message', signal)) as MessageEvent<string>;
  const { nonce = '', proof } = greetingSchema.parse(JSON.parse(data));

  for (const agent of await listAgents()) {
    if (!(await isProven(agent.key, ['command', port, own, nonce], proof))) continue;
    send({ proof: await prove(agent.key, ['extension', port, own, nonce]) });
    return agent;
  }
  send({ refused: true });
  return undefined;
}

function next(socket: WebSocket, type: 'open' | 'message', signal: AbortSignal): Promise<Event> {
  return new Promise((resolve, reject) => {
    socket.addEventListener(type, resolve, { once: true });
    socket.addEventListener('close', reject);
    signal.addEventListener('abort', reject);
  });
}
