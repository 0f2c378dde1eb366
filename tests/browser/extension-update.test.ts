import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { reloadExtension } from '../../src/cli/browser/launch.ts';
import { userscript } from '../fixtures/sources.ts';
import { failure, openDriver } from './support/driver.ts';
import { grants, report, useExtension, useFolder } from './support/extension.ts';
import { expectHealthy } from './support/store.ts';

const extensionDir = useFolder();
cpSync('dist/extension', extensionDir, { recursive: true });
const profileDir = useFolder();
const extension = useExtension({ extensionDir, profileDir });
let skills;
let writer;

beforeAll(async () => {
  skills = await extension.driver('app');
  await skills.installScript('steady', 'return "fine"');
  await extension.installProbe('writer', ...grants('GM.setValue'));
  writer = await extension.openProbe('writer');
});

/** As a build would name things. */
function release(version) {
  const path = join(extensionDir, 'manifest.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  const worker = manifest.background.service_worker.replace(manifest.version, version);
  renameSync(join(extensionDir, manifest.background.service_worker), join(extensionDir, worker));
  manifest.background.service_worker = worker;
  writeFileSync(path, JSON.stringify({ ...manifest, version }));
  return worker;
}

async function expectScriptsOf(version) {
  const page = await extension.context.newPage();
  const load = () => page.goto('http://version.test/').then(() => page.locator('html').getAttribute('data-report'));
  await expect.poll(load).toBe(JSON.stringify(version));
}

test('after an update of the extension, scripts run again, and open tabs are told to reload', async () => {
  await extension.install(
    userscript('Version', report('GM_info.version'), '@match http://version.test/*', '@run-at document-end'),
  );
  const cut = failure(skills.run('cut', 'console.log("begun"); await new Promise(() => {})'));
  await expect.poll(() => skills.logs).toContain('log: [cut/main] begun');

  release('98.0');
  await reloadExtension(extension.context, extension.id);
  await expectScriptsOf('98.0');

  const stale = { code: 'interrupted', message: expect.stringMatching(/updated.*Reload the page/) };
  expect((await cut).code).toBe('interrupted');
  expect(await failure(skills.call('steady', 'main'))).toMatchObject(stale);
  expect(await writer.run(() => GM.setValue('a', 1).catch(({ code, message }) => ({ code, message })))).toEqual(stale);

  skills = await openDriver(extension.context, 'app');
  expect(await skills.call('steady', 'main')).toBe('fine');
  await expectHealthy(extension, skills);
});

test('a release that came while the browser was closed runs its own service worker', async () => {
  await extension.context.close();
  const worker = release('99.0');
  await extension.start({ extensionDir, profileDir });
  await expectScriptsOf('99.0');
  await expect
    .poll(() => extension.context.serviceWorkers().map((running) => running.url()))
    .toContain(`chrome-extension://${extension.id}/${worker}`);
  expect(worker).toContain('99.0');
  await expectHealthy(extension, await openDriver(extension.context, 'app'));
});
