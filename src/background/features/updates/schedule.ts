import { clearAlarm, setAlarm } from '../../platform/alarms.ts';
import type { SettingStore } from '../../store/setting-store.ts';
import type { UpdateStore } from '../../store/update-store.ts';
import type { SkillDeps } from '../skills/deps.ts';
import type { Spaces } from '../spaces/spaces.ts';
import type { UserscriptDeps } from '../userscripts/deps.ts';
import { checkUpdates, type Updatable } from './check.ts';
import { updatableSkills } from './skill-updates.ts';
import { updatableUserscripts } from './userscript-updates.ts';

export interface UpdateDeps {
  userscripts: UserscriptDeps;
  skills: SkillDeps;
  spaces: Spaces;
  updates: UpdateStore;
  settings: SettingStore;
}

const minuteMs = 60_000;
const dayMs = 24 * 60 * minuteMs;
/** Doubles with each further failure. */
const firstRetryMs = 15 * minuteMs;

export async function listUpdatable({ userscripts, skills }: UpdateDeps): Promise<Updatable[]> {
  return [
    ...updatableUserscripts(userscripts, await userscripts.store.list()),
    ...updatableSkills(skills, await skills.store.list()),
  ];
}

/** Counts from the last check, since the browser may forget an alarm whenever it closes. */
export async function scheduleUpdates({ settings }: UpdateDeps): Promise<void> {
  const { updateIntervalDays } = await settings.getPreferences();
  if (updateIntervalDays === 0) return clearAlarm('check-updates');
  const { checkedAt, retry } = await settings.getUpdateRound();
  const due = Math.min(checkedAt + updateIntervalDays * dayMs, retry?.at ?? Infinity);
  // The period is for a round that is cut off before it has set the next one.
  await setAlarm('check-updates', { when: Math.max(due, Date.now() + minuteMs), periodInMinutes: 60 });
}

/** Checks everything, or between two such rounds only what has failed. It leaves out what a server has put off. */
export async function checkOnSchedule(deps: UpdateDeps): Promise<void> {
  const { settings, updates, spaces } = deps;
  const [{ updateIntervalDays }, round, statuses] = await Promise.all([
    settings.getPreferences(),
    settings.getUpdateRound(),
    updates.getAll(),
  ]);
  const retry = Date.now() < round.checkedAt + updateIntervalDays * dayMs ? round.retry : undefined;
  const scheduled = (await listUpdatable(deps)).filter(({ isScheduled }) => isScheduled);
  const due = scheduled.filter(({ id }) => {
    const failure = statuses.get(id)?.failure;
    return failure ? (failure.retryAt ?? 0) <= Date.now() : !retry;
  });
  const [, haveSpacesFailed] = await Promise.all([checkUpdates(updates, due), spaces.refreshAll(retry !== undefined)]);

  const count = retry ? retry.count + 1 : 0;
  const after = await updates.getAll();
  const allowedAt = scheduled.flatMap(({ id }) => after.get(id)?.failure ?? []).map(({ retryAt = 0 }) => retryAt);
  if (haveSpacesFailed) allowedAt.push(0);
  const at = Math.max(Date.now() + firstRetryMs * 2 ** count, Math.min(...allowedAt));
  await settings.setUpdateRound({
    checkedAt: retry ? round.checkedAt : Date.now(),
    retry: allowedAt.length > 0 ? { at, count } : undefined,
  });
}
