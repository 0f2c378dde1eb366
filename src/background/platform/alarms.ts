import type { AlarmName } from './shared-state.ts';

export async function setAlarm(name: AlarmName, timing: chrome.alarms.AlarmCreateInfo): Promise<void> {
  await chrome.alarms.create(name, timing);
}

export async function hasAlarm(name: AlarmName): Promise<boolean> {
  return (await chrome.alarms.get(name)) !== undefined;
}

export async function clearAlarm(name: AlarmName): Promise<void> {
  await chrome.alarms.clear(name);
}
