import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { writeFolder } from '../fixtures/folders.ts';
import { skillMd, userscript } from '../fixtures/sources.ts';
import { failure } from './support/driver.ts';
import { grants, startExtension } from './support/extension.ts';
import { expectHealthy } from './support/store.ts';

/** `fill` leaves no room, and gives a function that makes room again. */
async function expectNoLoss(options, fill) {
  const extension = await startExtension(options);
  const skills = await extension.driver('app');
  await skills.installScript('steady', 'return "fine"');
  await extension.installProbe('writer', ...grants('GM.getValue', 'GM.setValue'));
  const writer = await extension.openProbe('writer');
  await writer.run(() => GM.setValue('kept', 'before'));

  const makeRoom = await fill(extension, skills);
  const large = randomBytes(1e6).toString('hex');
  const refusal = { code: 'limit_exceeded', message: expect.stringContaining('disk is full') };
  expect(await failure(skills.install(skillMd('steady'), [], [{ name: 'a', content: large }]))).toMatchObject(refusal);
  expect(await failure(extension.install(userscript('Large', `"${large}"`)))).toMatchObject(refusal);
  const write = (text) => GM.setValue('kept', text).catch(({ code, message }) => ({ code, message }));
  expect(await writer.run(write, large)).toEqual(refusal);

  await makeRoom();
  expect(await skills.call('steady', 'main')).toBe('fine');
  expect(await extension.api('userscripts.list')).toHaveLength(2);
  await writer.page.reload();
  expect(await writer.run(() => GM.getValue('kept'))).toBe('before');
  await expectHealthy(extension, skills);
}

test('with the quota used up, writes are refused with the cause, and nothing is lost', () => {
  const manifest = JSON.parse(readFileSync('dist/extension/manifest.json', 'utf8'));
  // With this permission, the browser heeds no quota but the disk's size.
  const permissions = manifest.permissions.filter((name) => name !== 'unlimitedStorage');
  const extensionDir = writeFolder({ 'manifest.json': JSON.stringify({ ...manifest, permissions }) });
  cpSync('dist/extension', extensionDir, { recursive: true, force: false });

  return expectNoLoss({ extensionDir }, async (extension, { page }) => {
    const session = await extension.context.newCDPSession(page);
    const origin = `chrome-extension://${extension.id}`;
    await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 500_000 });
    // The browser asks for the quota again only once the database has been closed for a while.
    await extension.stopServiceWorker();
    await sleep(4000);
    return () => session.send('Storage.overrideQuotaForOrigin', { origin });
  });
});

test('so it is on a disk that is really full', { tags: ['soak'] }, async ({ skip }) => {
  const disk = writeFolder({});
  skip(spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=60m', 'tmpfs', disk]).status !== 0, 'It needs root on Linux.');
  onTestFinished(() => spawnSync('umount', ['--lazy', disk]));

  await expectNoLoss({ profileDir: join(disk, 'profile') }, async (_, skills) => {
    expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(64e6))).toThrow('ENOSPC');
    // The write that first meets the end of the disk is aborted with no cause.
    expect((await failure(skills.installScript('steady', 'return "lost"'))).code).toBeDefined();
    return () => rmSync(join(disk, 'filler'));
  });
});
