import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface FileServer {
  port: number;
  close(): void;
}

/** Serves pages and scripts by path, on a free port of the loopback address. */
export async function serveFiles(files: Record<`/${string}`, string>): Promise<FileServer> {
  const bodies = new Map(Object.entries(files));
  const server = createServer(({ url = '' }, response) => {
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(bodies.has(url) ? 200 : 404, { 'content-type': `${type}; charset=utf-8` }).end(bodies.get(url));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
