import { handshakeMs, linkHost, portsFrom, revokedCode } from '../../../core/client/link.ts';
import type { McpClient } from '../../../core/client/model.ts';
import { type Connection, type Handle, openSession } from '../../../core/rpc/session.ts';
import { clearAlarm, hasAlarm, setAlarm } from '../../platform/alarms.ts';
import { announce } from '../../platform/announce.ts';
import { keepAlive } from '../../platform/keep-alive.ts';
import type { ClientStore } from '../../store/client-store.ts';
import { shakeHands } from './handshake.ts';

const dialMs = 1000;
/** A command may sit just above one that has since left, as when a client tries a server out first. */
const portsPerDial = 3;
/** A command may exit in the middle of a handshake and another take its port, so one failure proves nothing. */
const failuresOfForeignPort = 3;
/** For so long after the last key is revoked, its holder is still told so. */
const refusingMs = 30 * 24 * 60 * 60 * 1000;

/** `client` gives the client as it is now. */
export type ServeClient = (client: () => McpClient, connection: Connection) => Handle;

interface Link {
  client: McpClient;
  revoke(): void;
}

/** Finds the commands that clients have started, and serves those that hold a key. */
export class Links {
  readonly #store: ClientStore;
  readonly #serve: ServeClient;
  /** Ports that are being tried or have a socket. */
  readonly #taken = new Set<number>();
  /** Failed handshakes in a row, by port. Another program's port is tried only in the full rounds. */
  readonly #failures = new Map<number, number>();
  readonly #links = new Set<Link>();
  #timer?: number;

  constructor(store: ClientStore, serve: ServeClient) {
    this.#store = store;
    this.#serve = serve;
  }

  /** Tries every port now, and from then on the lowest free ones, which new commands take. */
  async dialAll(): Promise<void> {
    const [clients, state] = await Promise.all([this.#store.list(), this.#store.getLinkState()]);
    clearInterval(this.#timer);
    if (!state) return;
    const { firstPort, lastRevokedAt = 0 } = state;
    if (clients.length === 0 && Date.now() > lastRevokedAt + refusingMs) return clearAlarm('dial-clients');

    const ports = portsFrom(firstPort);
    const isFree = (port: number): boolean => !this.#taken.has(port) && this.#failuresAt(port) < failuresOfForeignPort;
    for (const port of ports) if (!this.#taken.has(port)) void this.#dial(port);
    this.#timer = setInterval(() => {
      for (const port of ports.filter(isFree).slice(0, portsPerDial)) void this.#dial(port);
    }, dialMs);
    // It wakes a stopped service worker, as often as the browser allows.
    if (!(await hasAlarm('dial-clients'))) await setAlarm('dial-clients', { periodInMinutes: 0.5 });
  }

  countOf(clientId: string): number {
    return [...this.#links].filter((link) => link.client.id === clientId).length;
  }

  /** An open link loses at once what its key has lost, and ends with it. */
  async followClients(ids: ReadonlySet<string>): Promise<void> {
    for (const link of [...this.#links].filter(({ client }) => ids.has(client.id))) {
      const client = await this.#store.find(link.client.id);
      if (client) link.client = client;
      else link.revoke();
    }
  }

  #failuresAt(port: number): number {
    return this.#failures.get(port) ?? 0;
  }

  async #dial(port: number): Promise<void> {
    this.#taken.add(port);
    // The browser delays new WebSockets after failed ones, so a plain request looks first.
    const probe = {
      credentials: 'omit',
      cache: 'no-store',
      redirect: 'manual',
      signal: AbortSignal.timeout(handshakeMs),
    } as const;
    const isListening = await fetch(`http://${linkHost}:${port}/`, { ...probe, method: 'HEAD' }).then(
      () => true,
      () => probe.signal.aborted,
    );
    try {
      if (isListening) await this.#connect(port);
      this.#failures.delete(port);
    } catch {
      this.#failures.set(port, this.#failuresAt(port) + 1);
    }
    this.#taken.delete(port);
  }

  /** Resolves when the socket has closed. One that is refused stays open, so that it is not dialled again. */
  async #connect(port: number): Promise<void> {
    const socket = new WebSocket(`ws://${linkHost}:${port}/`);
    const closed = new Promise((resolve) => socket.addEventListener('close', resolve));
    try {
      const client = await shakeHands(socket, port, () => this.#store.list());
      await (client ? this.#attach(socket, client, closed) : closed);
    } finally {
      socket.close();
    }
  }

  async #attach(socket: WebSocket, client: McpClient, closed: Promise<unknown>): Promise<void> {
    const session = openSession(
      (reply) => socket.send(JSON.stringify(reply)),
      (connection) => this.#serve(() => link.client, connection),
    );
    const link: Link = {
      client,
      revoke(): void {
        socket.close(revokedCode);
        session.close();
      },
    };
    this.#links.add(link);
    // The key may have been revoked during the handshake.
    const isValid = this.#store.find(client.id);
    socket.onmessage = async ({ data }) =>
      (await isValid) && socket.readyState === WebSocket.OPEN && session.receive(JSON.parse(data));
    if (!(await isValid)) link.revoke();

    announce('clients');
    await closed.finally(keepAlive());
    session.close();
    this.#links.delete(link);
    announce('clients');
  }
}
