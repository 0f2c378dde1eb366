import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import type { Preview, UpdateResult } from '../../../core/api/userscript-page-apis.ts';
import { HostError, messageOf } from '../../../core/errors.ts';
import { gainsOf } from '../../../core/userscript/effective.ts';
import { compareUserscriptVersions } from '../../../core/userscript/version.ts';
import { announce } from '../../platform/announce.ts';
import type { UserscriptRow } from '../../store/database.ts';
import type { UserscriptDeps } from './deps.ts';
import { commit } from './install.ts';
import { downloadSource, fileNameIn, readChecked, readHeader, toPreview } from './read-source.ts';

export const updateAlarm = 'check-updates';

const dayMs = 24 * 60 * 60 * 1000;
const checksAtOnce = 4;

/** Counts from the last check, since the browser may forget an alarm whenever it closes. */
export async function scheduleUpdates({ settings }: UserscriptDeps): Promise<void> {
  const { updateIntervalDays } = await settings.getPreferences();
  if (updateIntervalDays === 0) {
    await browser.alarms.clear(updateAlarm);
    return;
  }
  const when = Math.max((await settings.getLastUpdateCheck()) + updateIntervalDays * dayMs, Date.now() + 60_000);
  await browser.alarms.create(updateAlarm, { when, periodInMinutes: updateIntervalDays * 24 * 60 });
}

export async function checkOnSchedule(deps: UserscriptDeps): Promise<void> {
  const due = (await deps.store.list()).filter(({ enabled, settings }) => enabled && settings.checksUpdates);
  await checkUpdates(deps, due);
  await deps.settings.setLastUpdateCheck(Date.now());
}

export function checkUpdates(deps: UserscriptDeps, scripts: UserscriptRow[]): Promise<UpdateResult[]> {
  return pLimit(checksAtOnce).map(scripts, async (script) => {
    const result = await check(deps, script).catch(
      (error: unknown) => ({ outcome: 'failed', detail: messageOf(error) }) as const,
    );
    return { id: script.id, name: script.metadata.name, ...result };
  });
}

function sourcesOf({
  metadata,
  settings,
  installUrl,
}: UserscriptRow): { versionUrl: string; codeUrl: string } | undefined {
  if (settings.updateUrl) return { versionUrl: settings.updateUrl, codeUrl: settings.updateUrl };
  if (metadata.downloadUrl === 'none') return undefined;
  const [updateUrl, downloadUrl] = [metadata.updateUrl, metadata.downloadUrl].map((url) =>
    url && url !== 'none' ? URL.parse(url, installUrl || undefined)?.href : undefined,
  );
  // A .meta.js has only the header.
  const codeUrl = downloadUrl || installUrl || updateUrl?.replace(/\.meta\.js(?=$|\?)/, '.user.js');
  return codeUrl ? { versionUrl: updateUrl ?? codeUrl, codeUrl } : undefined;
}

async function check(deps: UserscriptDeps, script: UserscriptRow): Promise<Pick<UpdateResult, 'outcome' | 'detail'>> {
  const sources = sourcesOf(script);
  if (!sources) return { outcome: 'no-source', detail: '' };
  const { versionUrl, codeUrl } = sources;
  const isNewer = (url: string, text: string): boolean =>
    compareUserscriptVersions(readHeader(fileNameIn(url), text).metadata.version, script.metadata.version) > 0;

  const announced = await downloadSource(versionUrl);
  if (!isNewer(versionUrl, announced)) return { outcome: 'current', detail: '' };
  const code = versionUrl === codeUrl ? announced : await downloadSource(codeUrl);
  if (!isNewer(codeUrl, code)) return { outcome: 'current', detail: '' };

  const { metadata } = await readChecked(deps, fileNameIn(codeUrl), code);
  const gainsNothing = Object.values(gainsOf(script.metadata, metadata)).every((gained) => gained.length === 0);
  // A header without code is a .meta.js at the wrong address, and would replace the script with nothing.
  const hasCode = /^[ \t]*[^\s/]/m.test(code);
  if (gainsNothing && hasCode && !script.isEdited && (await deps.settings.getPreferences()).installsUpdates) {
    await applyUpdate(deps, script, codeUrl, code);
    return { outcome: 'updated', detail: metadata.version };
  }
  await deps.store.putOffer(script.id, codeUrl, code, metadata.version);
  announce('userscripts');
  return { outcome: 'offered', detail: metadata.version };
}

function applyUpdate(
  deps: UserscriptDeps,
  { id, versionId }: UserscriptRow,
  url: string,
  code: string,
): Promise<UserscriptRow> {
  return commit(deps, {
    id,
    code,
    url,
    origin: 'update',
    change(current): Partial<UserscriptRow> {
      if (current?.versionId !== versionId)
        throw new HostError('interrupted', 'The script changed during the update, so it was left alone.');
      return { isEdited: false, offeredVersion: undefined };
    },
  });
}

export async function getOffer(deps: UserscriptDeps, id: string): Promise<Preview | null> {
  const offer = await deps.store.getOffer(id);
  return offer ? toPreview(deps, offer.url, offer.code, await deps.store.get(id)) : null;
}

export async function acceptOffer(deps: UserscriptDeps, id: string, code: string): Promise<void> {
  const [script, offer] = await Promise.all([deps.store.get(id), deps.store.getOffer(id)]);
  await applyUpdate(deps, script, offer?.url ?? script.installUrl, code);
}
