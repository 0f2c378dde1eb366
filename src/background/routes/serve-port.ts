import browser from 'webextension-polyfill';
import { HostError } from '../../core/errors.ts';
import { answer, type Reply } from '../../core/rpc/server.ts';
import { keepAlive } from '../platform/keep-alive.ts';

export interface Connection {
  signal: AbortSignal;
  send(reply: Reply): void;
}

export type Handle = (name: string, input: unknown) => Promise<unknown>;

/** Answers a port's requests, and keeps the service worker running while one is open. */
export function servePort(port: chrome.runtime.Port, createHandle: (connection: Connection) => Handle): void {
  const lifetime = new AbortController();
  const send = (reply: Reply): void => {
    if (!lifetime.signal.aborted) port.postMessage(reply);
  };
  const handle = createHandle({ signal: lifetime.signal, send });

  port.onMessage.addListener((message: unknown) => void answer(message, handle, send).finally(keepAlive()));
  port.onDisconnect.addListener(() => {
    // Unread, a page's move into the back/forward cache is reported as an error.
    void browser.runtime.lastError;
    lifetime.abort(new HostError('cancelled', 'The caller is gone.'));
  });
}
