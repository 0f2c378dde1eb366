import browser from 'webextension-polyfill';
import { handshakeMs, linkHost, portsFrom, revokedCode } from '../../../core/agent/link.ts';
import type { Agent } from '../../../core/agent/model.ts';
import { type Handle, openSession } from '../../../core/rpc/session.ts';
import { announce } from '../../platform/announce.ts';
import { keepAlive } from '../../platform/keep-alive.ts';
import type { AgentStore } from '../../store/agent-store.ts';
import { shakeHands } from './handshake.ts';

/** Wakes a stopped service worker, as often as the browser allows. */
export const dialAlarm = 'dial-agents';

const dialMs = 1000;
/** A command may sit just above one that has since left, as when a client tries a server out first. */
const portsPerDial = 3;
/** A command may exit in the middle of a handshake and another take its port, so one failure proves nothing. */
const failuresOfForeignPort = 3;
/** For so long after the last key is revoked, its holder is still told so. */
const refusingMs = 30 * 24 * 60 * 60 * 1000;

interface Link {
  agentId: string;
  revoke(): void;
}

/** Finds the commands that agents have started, and serves those that hold a key. */
export class Links {
  readonly #store: AgentStore;
  readonly #serve: (agent: Agent) => Handle;
  /** Ports that are being tried or have a socket. */
  readonly #taken = new Set<number>();
  /** Failed handshakes in a row, by port. Another program's port is tried only in the full rounds. */
  readonly #failures = new Map<number, number>();
  readonly #links = new Set<Link>();
  #timer?: number;

  constructor(store: AgentStore, serve: (agent: Agent) => Handle) {
    this.#store = store;
    this.#serve = serve;
  }

  /** Tries every port now, and from then on the lowest free ones, which new commands take. */
  async dialAll(): Promise<void> {
    const { agents, firstPort, lastRevokedAt = 0 } = await this.#store.get();
    clearInterval(this.#timer);
    if (firstPort === undefined) return;
    if (agents.length === 0 && Date.now() > lastRevokedAt + refusingMs)
      return void (await browser.alarms.clear(dialAlarm));

    const ports = portsFrom(firstPort);
    const isFree = (port: number): boolean => !this.#taken.has(port) && this.#failuresAt(port) < failuresOfForeignPort;
    for (const port of ports) if (!this.#taken.has(port)) void this.#dial(port);
    this.#timer = setInterval(() => {
      for (const port of ports.filter(isFree).slice(0, portsPerDial)) void this.#dial(port);
    }, dialMs);
    if (!(await browser.alarms.get(dialAlarm))) await browser.alarms.create(dialAlarm, { periodInMinutes: 0.5 });
  }

  countOf(agentId: string): number {
    return [...this.#links].filter((link) => link.agentId === agentId).length;
  }

  revoke(agentId: string): void {
    for (const link of this.#links) if (link.agentId === agentId) link.revoke();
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
      const agent = await shakeHands(socket, port, async () => (await this.#store.get()).agents);
      await (agent ? this.#attach(socket, agent, closed) : closed);
    } finally {
      socket.close();
    }
  }

  async #attach(socket: WebSocket, agent: Agent, closed: Promise<unknown>): Promise<void> {
    const session = openSession(
      (reply) => socket.send(JSON.stringify(reply)),
      () => this.#serve(agent),
    );
    const link: Link = {
      agentId: agent.id,
      revoke(): void {
        socket.close(revokedCode);
        session.close();
      },
    };
    this.#links.add(link);
    // The key may have been revoked during the handshake.
    const isValid = this.#store.get().then(({ agents }) => agents.some(({ id }) => id === agent.id));
    socket.onmessage = async ({ data }) =>
      (await isValid) && socket.readyState === WebSocket.OPEN && session.receive(JSON.parse(data));
    if (!(await isValid)) link.revoke();

    announce('agents');
    await closed.finally(keepAlive());
    session.close();
    this.#links.delete(link);
    announce('agents');
  }
}
