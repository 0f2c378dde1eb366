import browser from 'webextension-polyfill';
import type { AlarmName } from './shared-state.ts';

export async function setAlarm(name: AlarmName, timing: chrome.alarms.AlarmCreateInfo): Promise<void> {
  await browser.alarms.create(name, timing);
}

export async function hasAlarm(name: AlarmName): Promise<boolean> {
  return (await browser.alarms.get(name)) !== undefined;
}

export async function clearAlarm(name: AlarmName): Promise<void> {
  await browser.alarms.clear(name);
}
