import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { shakeHands } from '../../../src/background/features/clients/handshake.ts';
import { openLink } from '../../../src/cli/mcp/extension-link.ts';
import { formatKey } from '../../../src/core/client/key.ts';
import { linkHost, toSigningKey } from '../../../src/core/client/link.ts';

async function findFreePort() {
  const server = createServer().listen(0, linkHost);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Plays a profile that has these agents, and answers every call with `reply`. */
const dial = (port, agents, reply) =>
  vi.waitFor(async () => {
    const socket = new WebSocket(`ws://${linkHost}:${port}`, { origin: 'chrome-extension://a' }).on('error', () => {});
    await shakeHands(socket, port, async () => agents);
    socket.on('message', (data) =>
      socket.send(JSON.stringify({ id: JSON.parse(data).id, type: 'value', value: reply })),
    );
  }, 10_000);

test('a call is served by the key’s own profile, though another on the same ports refused first', async () => {
  const key = { firstPort: await findFreePort(), secret: new Uint8Array(32).fill(7) };
  const link = openLink(await formatKey(key));
  onTestFinished(link.close);
  const outcome = link.call('list_skills', { after: '', limit: 1 }).catch(({ code }) => code);
  await dial(key.firstPort, []);
  await sleep(50);
  await dial(key.firstPort, [{ key: await toSigningKey(key.secret) }], ['served']);
  expect(await outcome).toEqual(['served']);
});
