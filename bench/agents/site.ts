import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { mimeTypeOf } from '../../src/core/mime-type.ts';

/** Starts an episode from the seed in the URL, with time enough, and reports its reward. */
const episode = `<script>addEventListener('load', () => {
  const { endEpisode } = core;
  core.endEpisode = (...args) => (endEpisode(...args), navigator.sendBeacon('/done' + location.search + '&reward=' + WOB_RAW_REWARD_GLOBAL));
  core.EPISODE_MAX_TIME = 600000;
  Math.seedrandom(new URLSearchParams(location.search).get('seed'));
  core.startEpisodeReal();
})</script>`;

export interface Site {
  port: number;
  /** By the `run` in a page's URL. */
  rewards: Map<string, number>;
  close(): void;
}

/** Serves our own pages, and MiniWoB++ from its `html` folder. */
export async function serveSite(folder: string, pages: Record<string, string>): Promise<Site> {
  const rewards = new Map<string, number>();
  const server = createServer(async ({ url = '' }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://site.test');
    const run = searchParams.get('run') ?? '';
    if (pathname === '/done' && !rewards.has(run)) rewards.set(run, Number(searchParams.get('reward')));
    const body = pages[pathname] ?? (await readFile(join(folder, pathname)).catch(() => undefined));
    const isTask = /^\/miniwob\/.*\.html$/.test(pathname);
    response
      .writeHead(body ? 200 : 404, { 'content-type': `${mimeTypeOf(pathname, 'text/html')}; charset=utf-8` })
      .end(isTask ? body + episode : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, rewards, close: () => server.close().closeAllConnections() };
}
