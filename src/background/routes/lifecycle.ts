import browser from 'webextension-polyfill';
import { dialAlarm } from '../features/clients/links.ts';
import { reloadMissedTabs } from '../features/documents/missed-tabs.ts';
import { probeAlarm } from '../features/registry/registry.ts';
import { checkSkillUpdates } from '../features/skills/updates.ts';
import { checkOnSchedule, scheduleUpdates, updateAlarm } from '../features/userscripts/updates.ts';
import type { Services } from '../host/services.ts';
import { redirectInstallLinks } from '../platform/install-links.ts';
import { keepAlive } from '../platform/keep-alive.ts';
import { createSerial } from '../platform/serial.ts';

const inTurn = createSerial();

/** The browser forgets registrations when the extension is updated or reloaded. */
export async function setUp(
  { registry, userscripts, offers, trash }: Services,
  isBrowserStart: boolean,
): Promise<void> {
  const [isAllowed] = await Promise.all([registry.reconcile(), inTurn(redirectInstallLinks), offers.reconcile()]);
  if (isAllowed && isBrowserStart) await reloadMissedTabs(await registry.runnable());
  await browser.action.setBadgeBackgroundColor({ color: '#0f766e' });
  await scheduleUpdates(userscripts);
  await trash.purgeExpired(Date.now());
}

export async function onAlarm(
  { registry, userscripts, skills, links, spaces, trash }: Services,
  name: string,
): Promise<void> {
  if (name === probeAlarm) await registry.reconcile();
  if (name === dialAlarm) await links.dialAll();
  if (name !== updateAlarm) return;
  const due = (await skills.store.list()).filter(({ enabled }) => enabled);
  await Promise.all([checkOnSchedule(userscripts), checkSkillUpdates(skills, due), spaces.refreshAll()]).finally(
    keepAlive(),
  );
  await trash.purgeExpired(Date.now());
}
