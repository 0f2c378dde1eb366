import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { missingFrom } from '../../../core/userscript/gains.ts';
import { parseSite } from '../../../core/userscript/match-pattern.ts';
import type { SettingStore } from '../../store/setting-store.ts';
import { toMatcher } from '../registry/matching.ts';

export async function changeBlockedSites(
  settings: SettingStore,
  { add, remove }: { add: string[]; remove: string[] },
): Promise<void> {
  const unusable = add.find((text) => !parseSite(text));
  if (unusable !== undefined) {
    throw new HostError(
      'validation',
      `"${excerpt(unusable)}" is not a site${/^\/.+\/\w*$/.test(unusable) ? ', nor a valid regular expression' : ''}. Write one on each line, like example.com or https://example.com/account/*.`,
    );
  }
  await settings.changePreferences(({ blockedSites }) => ({
    blockedSites: missingFrom(remove, [...blockedSites, ...add]),
  }));
}

/** The entries that keep scripts from an address. */
export async function findBlockers(settings: SettingStore, url: string): Promise<string[]> {
  const blockers: string[] = [];
  for (const text of (await settings.getPreferences()).blockedSites) {
    const rule = parseSite(text);
    if (rule && (await toMatcher({ include: [rule], exclude: [] }))({ url })) blockers.push(text);
  }
  return blockers;
}
