import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import userscript from '../../examples/demo/demo.user.js?raw';
import pageHtml from '../../examples/demo/index.html?raw';

export interface Demo {
  pageUrl: string;
  userscriptUrl: string;
  close(): void;
}

export interface StepResult {
  step: string;
  outcome: string;
  isRight: boolean;
}

const files = new Map([
  ['/skillmonkey-demo/', { type: 'text/html', body: pageHtml }],
  ['/skillmonkey-demo/demo.user.js', { type: 'text/javascript', body: userscript }],
]);

export async function serveDemo(): Promise<Demo> {
  const server = createServer(({ url = '' }, response) => {
    const file = files.get(url);
    response
      .writeHead(file ? 200 : 404, { 'content-type': `${file?.type ?? 'text/plain'}; charset=utf-8` })
      .end(file?.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const pageUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/skillmonkey-demo/`;
  return { pageUrl, userscriptUrl: `${pageUrl}demo.user.js`, close: () => server.close().closeAllConnections() };
}

/** Waits for the userscript to finish, and reads what it wrote on the page. */
export async function readResults(page: Page): Promise<StepResult[]> {
  await page.locator('#steps[aria-busy=false]').waitFor({ timeout: 60_000 });
  const rows = await page.locator('#steps li').all();
  return Promise.all(
    rows.map(async (row) => ({
      step: await row.locator('strong').innerText(),
      outcome: await row.locator('samp').innerText(),
      isRight: (await row.getAttribute('class')) === 'right',
    })),
  );
}
