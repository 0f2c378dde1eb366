import { EventEmitter, once } from 'node:events';
import type { WebSocket, WebSocketServer } from 'ws';
import type { ClientApis } from '../../core/api/client-apis.ts';
import { parseKey } from '../../core/client/key.ts';
import { linkPortCount, revokedCode, toSigningKey } from '../../core/client/link.ts';
import { HostError } from '../../core/errors.ts';
import { type Client, createClient } from '../../core/rpc/client.ts';
import { listen } from './listener.ts';

export type CallExtension = Client<ClientApis>['call'];

export interface ExtensionLink {
  call: CallExtension;
  close(): void;
}

/** A running service worker dials each second. A stopped one takes up to 30 s, which is too long to wait for a closed browser. */
const patienceMs = 8000;
/** Another profile may dial the same ports and refuse first, so the key's own gets time for its next dial. */
const secondOpinionMs = 2000;
const remedy = "Create a key under Agents in Skillmonkey's options, and put it in SKILLMONKEY_KEY.";

/** Never fails by itself: what is wrong with the key or the browser is the error of each call. */
export function openLink(typedKey: string): ExtensionLink {
  const changes = new EventEmitter().setMaxListeners(0);
  const clients = new Set<Client<ClientApis>>();
  let isRefused = false;
  const parsedKey = parseKey(typedKey);
  let listening: Promise<WebSocketServer | undefined> = start();

  async function start(): Promise<WebSocketServer | undefined> {
    const key = await parsedKey;
    return key && listen(await toSigningKey(key.secret), key.firstPort, { onLinked, onRefused });
  }

  function onRefused(): void {
    setTimeout(() => clients.size === 0 && acceptRefusal(), secondOpinionMs).unref();
  }

  function acceptRefusal(): void {
    isRefused = true;
    changes.emit('change');
  }

  function onLinked(socket: WebSocket): void {
    const client = createClient<ClientApis>((receive) => {
      socket.on('message', (data) => receive(JSON.parse(String(data))));
      return { send: (message) => socket.send(JSON.stringify(message)), close: () => socket.close() };
    });
    socket.on('close', (code) => {
      clients.delete(client);
      if (code === revokedCode) acceptRefusal();
      client.disconnect();
    });
    clients.add(client);
    isRefused = false;
    changes.emit('change');
  }

  async function reach(): Promise<Client<ClientApis>> {
    if (!(await listening)) {
      if (!(await parsedKey)) {
        const cause = typedKey.trim()
          ? 'SKILLMONKEY_KEY is not a whole key: it may be mistyped or cut short.'
          : 'There is no key.';
        throw new HostError('unauthorized', `${cause} ${remedy}`);
      }
      listening = listening.then((server) => server ?? start());
      if (!(await listening))
        throw new HostError(
          'browser_unavailable',
          `All ${linkPortCount} ports of this key are in use. Close another MCP client, and try again.`,
        );
    }
    if (clients.size === 0 && !isRefused)
      await once(changes, 'change', { signal: AbortSignal.timeout(patienceMs) }).catch(() => {});
    const [client] = clients;
    if (client) return client;
    throw isRefused
      ? refusal()
      : new HostError(
          'browser_unavailable',
          'Skillmonkey cannot be reached. Ask the user to open the browser profile in which this key was created, with the extension switched on. If it is open, try again in 30 seconds.',
        );
  }

  return {
    call: async (name, input, options) =>
      (await reach()).call(name, input, options).catch((error: unknown) => {
        throw isRefused && clients.size === 0 ? refusal() : error;
      }),
    close(): void {
      void listening.then((server) => {
        for (const socket of server?.clients ?? []) socket.terminate();
        server?.close();
      });
    },
  };
}

function refusal(): HostError {
  return new HostError('unauthorized', `Skillmonkey does not know this key, or it has been revoked. ${remedy}`);
}
