import { once } from 'node:events';
import { createServer } from 'node:http';

/** Stands in for every host on port 80. An address with no route is an empty page. */
export async function startServer() {
  const routes = new Map();
  const requests = [];
  let connections = 0;

  const server = createServer((request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    requests.push({ url: url.href, headers: request.headers });
    const route = routes.get(url.origin + url.pathname);
    if (route) route(request, response);
    else
      response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html><title>Page</title><body></body>');
  });
  server.on('connection', () => connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    port: server.address().port,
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
    close: () => server.close().closeAllConnections(),
  };
}
