import { type Greeting, greetingSchema, handshakeMs, isProven, prove } from '../../../core/client/link.ts';
import type { ClientRow } from '../../store/schema.ts';

/** The extension's half. Gives the client whose key the other end holds, which learns nothing until it has proved that. */
export async function shakeHands(
  socket: WebSocket,
  port: number,
  listClients: () => Promise<ClientRow[]>,
): Promise<ClientRow | undefined> {
  const send = (greeting: Greeting): void => socket.send(JSON.stringify(greeting));
  const signal = AbortSignal.timeout(handshakeMs);
  const own = crypto.randomUUID();
  await next(socket, 'open', signal);
  send({ nonce: own });
  const { data } = (await next(socket, 'message', signal)) as MessageEvent<string>;
  const { nonce = '', proof } = greetingSchema.parse(JSON.parse(data));

  for (const client of await listClients()) {
    if (!(await isProven(client.key, ['command', port, own, nonce], proof))) continue;
    send({ proof: await prove(client.key, ['extension', port, own, nonce]) });
    return client;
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
