import { afterEach, beforeAll, expect, test } from 'vitest';
import { userscript } from '../fixtures/sources.ts';
import { failure, openDriver } from './support/driver.ts';
import { readReport, report, useExtension, useFolder } from './support/extension.ts';
import { expectSoundStore } from './support/store.ts';

const profileDir = useFolder();
const extension = useExtension({ profileDir });
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
  await skills.installScript('steady', 'return "fine"');
});

afterEach(() => expectSoundStore(extension));

/** Gives the rejection in an array, so that awaiting the start does not await the end. */
async function startSpinning(name) {
  const outcome = failure(skills.run(name, 'console.log("begun"); for (;;) {}'));
  await expect.poll(() => skills.logs).toContain(`log: [${name}/main] begun`);
  return [outcome];
}

test('calls and installs work after the service worker was stopped', async () => {
  for (let round = 0; round < 3; round++) {
    await extension.stopServiceWorker();
    expect(await skills.call('steady', 'main')).toBe('fine');
    expect(await skills.run('later', `return ${round}`)).toBe(round);
  }
});

test('a call cut off by a restart is interrupted, stopped and not repeated', async () => {
  const [outcome] = await startSpinning('cut');
  await extension.stopServiceWorker();
  expect((await outcome).code).toBe('interrupted');
  await extension.untilCalm();
  expect(await skills.call('steady', 'main')).toBe('fine');
  expect(skills.logs.filter((line) => line.includes('[cut/main]'))).toHaveLength(1);
});

test('a page that has changed its address reconnects', async () => {
  await skills.page.evaluate(() => history.pushState(null, '', '/elsewhere'));
  await extension.stopServiceWorker();
  expect(await skills.call('steady', 'main')).toBe('fine');
});

test('a closed offscreen document interrupts its runs and comes back', async () => {
  const [outcome] = await startSpinning('homeless');
  await extension.evaluate(() => chrome.offscreen.closeDocument());
  expect((await outcome).code).toBe('interrupted');
  expect(await skills.call('steady', 'main')).toBe('fine');
});

test('a script that runs out of memory is reported, and the sandbox is replaced', { tags: ['soak'] }, async () => {
  const error = await failure(skills.run('greedy', 'const kept = []; for (;;) kept.push(new Array(1e7).fill(0.5));'));
  expect(error).toMatchObject({ code: 'crashed', message: expect.stringContaining('memory') });
  expect(await skills.call('steady', 'main')).toBe('fine');
});

test('after the browser restarts, scripts run in the tabs that it restores, and skills are there', async () => {
  await extension.install(
    userscript('Restored', report('document.readyState'), '@match http://restored.test/*', '@run-at document-start'),
  );
  await readReport(await extension.open('http://restored.test/'));
  await extension.context.close();

  await extension.start({ profileDir, args: ['--restore-last-session'] });
  const restored = () => extension.context.pages().find((page) => page.url() === 'http://restored.test/');
  await expect.poll(restored).toBeDefined();
  expect(await readReport(restored())).toBe('loading');
  skills = await openDriver(extension.context, 'app');
  expect(await skills.call('steady', 'main')).toBe('fine');
});
