import { resolve } from 'node:path';
import type { BrowserContext, Page } from 'playwright-core';
import { findOrInstallBrowser } from '../src/cli/browser/find-browser.ts';
import { allowUserScripts, launch, loopbackOnly } from '../src/cli/browser/launch.ts';

/** An extension in a browser of its own, where every host leads to the benchmark's server. */
export async function launchSubject(extensionDir: string, serverPort: number): Promise<BrowserContext> {
  const { context, extensionId } = await launch({
    executablePath: findOrInstallBrowser(),
    extensionDir: resolve(extensionDir),
    headless: true,
    args: [loopbackOnly(`MAP *:80 127.0.0.1:${serverPort}`)],
  });
  await allowUserScripts(context, extensionId);
  return context;
}

export async function openMeasuringPage(context: BrowserContext): Promise<Page> {
  const page = await context.newPage();
  await page.goto('http://calls.test/');
  await page.waitForSelector('html[data-ready]', { state: 'attached' });
  return page;
}

/** Has measure.js do something, and gives the milliseconds that it reports. */
export async function measure(page: Page, request: object): Promise<number> {
  const reply: unknown = await page.evaluate(`new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    postMessage(${JSON.stringify(request)}, '*', [port2]);
  })`);
  if (typeof reply !== 'number') throw new Error(String(reply));
  return reply;
}

export async function stopServiceWorker(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send('ServiceWorker.enable');
  await session.send('ServiceWorker.stopAllWorkers');
  await session.detach();
}
