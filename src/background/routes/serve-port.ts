import browser from 'webextension-polyfill';
import { HostError } from '../../core/errors.ts';
import { answer, cancelSchema, type Reply, type Request } from '../../core/rpc/server.ts';
import { keepAlive } from '../platform/keep-alive.ts';

export interface Connection {
  signal: AbortSignal;
  send(reply: Reply): void;
}

/** One call. Its signal aborts when it is cancelled or the caller is gone. */
export interface Exchange {
  progress(update: unknown): void;
  signal: AbortSignal;
}

export type Handle = (request: Request, exchange: Exchange) => Promise<unknown>;

/** Answers a port's requests, and keeps the service worker running while one is open. */
export function servePort(port: chrome.runtime.Port, createHandle: (connection: Connection) => Handle): void {
  const lifetime = new AbortController();
  const open = new Map<number, AbortController>();
  const send = (reply: Reply): void => {
    if (!lifetime.signal.aborted) port.postMessage(reply);
  };
  const handle = createHandle({ signal: lifetime.signal, send });

  function handleOne(request: Request): Promise<unknown> {
    const { id } = request;
    if (open.has(id)) return Promise.reject(new HostError('validation', 'A call with this id is still open.'));
    const call = new AbortController();
    open.set(id, call);
    const exchange = {
      progress: (progress: unknown) => send({ type: 'progress', id, progress }),
      signal: call.signal,
    };
    return handle(request, exchange).finally(() => open.delete(id));
  }

  port.onMessage.addListener((message: unknown) => {
    if (Object.hasOwn(Object(message), 'cancel')) {
      open
        .get(cancelSchema.safeParse(message).data?.cancel ?? 0)
        ?.abort(new HostError('cancelled', 'The call was cancelled.'));
    } else void answer(message, handleOne, send).finally(keepAlive());
  });
  port.onDisconnect.addListener(() => {
    // Unread, a page's move into the back/forward cache is reported as an error.
    void browser.runtime.lastError;
    for (const controller of [lifetime, ...open.values()])
      controller.abort(new HostError('cancelled', 'The caller is gone.'));
  });
}
