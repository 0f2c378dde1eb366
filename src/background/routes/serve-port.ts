import { type Connection, type Handle, openSession } from '../../core/rpc/session.ts';
import type { Port } from '../platform/events.ts';
import { onPortClosed } from '../platform/events.ts';
import { keepAlive } from '../platform/keep-alive.ts';

/** Answers a port's requests, and keeps the service worker running while one is open. */
export function servePort(port: Port, createHandle: (connection: Connection) => Handle): void {
  const session = openSession((reply) => port.postMessage(reply), createHandle);
  port.onMessage.addListener((batch: unknown) => {
    for (const message of [batch].flat()) void session.receive(message).finally(keepAlive());
  });
  onPortClosed(port, session.close);
}
