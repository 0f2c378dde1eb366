import { once } from 'node:events';
import { type WebSocket, WebSocketServer } from 'ws';
import {
  type Greeting,
  greetingSchema,
  handshakeMs,
  isProven,
  linkHost,
  portsFrom,
  prove,
  type SigningKey,
} from '../../core/client/link.ts';

export interface Visitors {
  /** The extension has proved that it holds the key. */
  onLinked(socket: WebSocket): void;
  /** An extension says that it does not know the key, which it cannot prove. */
  onRefused(): void;
}

/** Listens on the lowest free port of the key. Gives undefined if there is none: what holds a port is left alone. */
export async function listen(
  key: SigningKey,
  firstPort: number,
  visitors: Visitors,
): Promise<WebSocketServer | undefined> {
  for (const port of portsFrom(firstPort)) {
    // No web page can claim this origin. A local program can, and is stopped by the handshake.
    const verifyClient = ({ origin }: { origin?: string }): boolean =>
      origin?.startsWith('chrome-extension://') === true;
    // A file of the largest skill may come as JSON text.
    const server = new WebSocketServer({ host: linkHost, port, verifyClient, maxPayload: 400 * 1024 * 1024 });
    server.on('connection', (socket) => {
      socket.on('error', () => socket.terminate());
      shakeHands(socket, key, port).then(
        (isLinked) => (isLinked ? visitors.onLinked(socket) : visitors.onRefused()),
        () => socket.terminate(),
      );
    });
    if (await once(server, 'listening').catch(() => false)) return server;
  }
  return undefined;
}

async function shakeHands(socket: WebSocket, key: SigningKey, port: number): Promise<boolean> {
  const signal = AbortSignal.timeout(handshakeMs);
  const receive = async (): Promise<Greeting> =>
    greetingSchema.parse(JSON.parse(String((await once(socket, 'message', { signal }))[0])));
  const { nonce = '' } = await receive();
  const own = crypto.randomUUID();
  const proof = await prove(key, ['command', port, nonce, own]);
  socket.send(JSON.stringify({ nonce: own, proof } satisfies Greeting));

  const answer = await receive();
  if (answer.refused) return false;
  if (await isProven(key, ['extension', port, nonce, own], answer.proof)) return true;
  throw new Error('The other end does not hold the key.');
}
