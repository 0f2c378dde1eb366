import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { userscript } from '../fixtures/sources.ts';
import { failure, openDriver } from './support/driver.ts';
import { grants, readReport, report, useExtension, useFolder } from './support/extension.ts';
import { expectHealthy } from './support/store.ts';

const extensionDir = useFolder();
cpSync('dist/extension', extensionDir, { recursive: true });
const extension = useExtension({ extensionDir });
let skills;
let writer;

beforeAll(async () => {
  skills = await extension.driver('app');
  await skills.installScript('steady', 'return "fine"');
  await extension.installProbe('writer', ...grants('GM.setValue'));
  writer = await extension.openProbe('writer');
});

test('after an update of the extension, scripts run again, and open tabs are told to reload', async () => {
  await extension.install(userscript('Version', report('GM_info.version'), '@match http://version.test/*'));
  const cut = failure(skills.run('cut', 'console.log("begun"); await new Promise(() => {})'));
  await expect.poll(() => skills.logs).toContain('log: [cut/main] begun');

  const manifest = join(extensionDir, 'manifest.json');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), version: '99.0' }));
  const settings = await extension.open('chrome://extensions');
  await settings.evaluate(async (id) => {
    await chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true });
    await chrome.developerPrivate.reload(id);
  }, extension.id);

  const page = await extension.context.newPage();
  await vi.waitFor(
    async () => {
      await page.goto('http://version.test/');
      await page.locator('html[data-report]').waitFor({ state: 'attached', timeout: 500 });
    },
    { timeout: 15_000 },
  );
  expect(await readReport(page)).toBe('99.0');

  const stale = { code: 'interrupted', message: expect.stringMatching(/updated.*Reload the page/) };
  expect((await cut).code).toBe('interrupted');
  expect(await failure(skills.call('steady', 'main'))).toMatchObject(stale);
  expect(await writer.run(() => GM.setValue('a', 1).catch(({ code, message }) => ({ code, message })))).toEqual(stale);

  skills = await openDriver(extension.context, 'app');
  expect(await skills.call('steady', 'main')).toBe('fine');
  await expectHealthy(extension, skills);
});
