import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { generate } from 'selfsigned';

/** Stands in for every host on ports 80 and 443. An address with no route is an empty page. */
export async function startServer() {
  const routes = new Map();
  const requests = [];
  let connections = 0;

  function respond(request, response) {
    const url = new URL(request.url, `${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}`);
    requests.push({ url: url.href, headers: request.headers });
    const route = routes.get(url.origin + url.pathname);
    if (route) route(request, response);
    else
      response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html><title>Page</title><body></body>');
  }

  const { cert, private: key } = await generate(undefined, { keyType: 'ec', algorithm: 'sha256' });
  const servers = [createServer(respond), createSecureServer({ cert, key }, respond)];
  for (const server of servers) {
    server.on('connection', () => connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
  }

  return {
    port: servers[0].address().port,
    securePort: servers[1].address().port,
    requests,
    requestsTo: (host) => requests.filter(({ url }) => new URL(url).host === host),
    connections: () => connections,
    route(url, handler) {
      const { origin, pathname } = new URL(url);
      routes.set(origin + pathname, handler);
      return url;
    },
    serve(url, body, headers = {}, status = 200) {
      const type = new URL(url).pathname.endsWith('.js') ? 'text/javascript' : 'text/html; charset=utf-8';
      return this.route(url, (_, response) =>
        response.writeHead(status, { 'content-type': type, ...headers }).end(body),
      );
    },
    close() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}
