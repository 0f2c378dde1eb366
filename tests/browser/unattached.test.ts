import { expect, test } from 'vitest';
import { launchBare } from '../../bench/bare-browser.ts';
import { writeFolder } from '../fixtures/folders.ts';
import { openDriver } from './support/driver.ts';
import { startExtension } from './support/extension.ts';
import { expectHealthy } from './support/store.ts';

/** Installs with the usual driver, runs `work` in a browser whose service worker has no debugger, and checks the store. */
async function unattached(body, work) {
  const profileDir = writeFolder({});
  const extension = await startExtension({ profileDir });
  await (await extension.driver('app')).installScript('job', body, '@timeout 420');
  await extension.context.close();

  const browser = await launchBare(extension.launchOptions);
  try {
    const page = await browser.open('http://app.test/', 'html[data-ready]');
    const call = () =>
      page.evaluate(`new Promise((resolve) => {
          addEventListener('message', ({ data }) => data.reply && resolve(data.value ?? data.error));
          postMessage({ request: 1, method: 'call', args: ['job', 'main'] });
        })`);
    await work(call, browser);
  } finally {
    await browser.close();
  }

  await extension.start({ profileDir });
  await extension.api('userscripts.allowed');
  await expectHealthy(extension, await openDriver(extension.context, 'app'));
}

const slow = { tags: ['soak'], timeout: 480_000 };

test(
  'when idle, the Workers, the offscreen document and the service worker go, and a call brings them back',
  slow,
  () =>
    unattached('return "fine"', async (call, { listRunning }) => {
      expect(await call()).toBe('fine');
      expect(await listRunning()).toEqual(expect.arrayContaining(['worker', 'iframe', 'service_worker']));
      await expect.poll(listRunning, { timeout: 180_000, interval: 1000 }).toEqual([]);
      expect(await call()).toBe('fine');
    }),
);

test('a call can be silent for six minutes', slow, () =>
  unattached('await new Promise((done) => setTimeout(done, 360_000)); return "done"', async (call) =>
    expect(await call()).toBe('done'),
  ),
);
