import type { OpenChannel } from './client.ts';
import type { Reply } from './server.ts';

/** The part of an extension port that a client needs. */
interface Port {
  postMessage(message: unknown): void;
  disconnect(): void;
  onMessage: { addListener(listener: (message: Reply) => void): void };
  onDisconnect: { addListener(listener: () => void): void };
}

export function portChannel(connect: () => Port): OpenChannel {
  return (receive, closed) => {
    const port = connect();
    port.onMessage.addListener(receive);
    port.onDisconnect.addListener(closed);
    return { send: (request) => port.postMessage(request), close: () => port.disconnect() };
  };
}
