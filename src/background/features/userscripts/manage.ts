import { HostError } from '../../../core/errors.ts';
import { ruleParsers, sitePattern } from '../../../core/userscript/effective.ts';
import type { UserscriptSettings, UserscriptSummary } from '../../../core/userscript/model.ts';
import type { UserscriptRow } from '../../store/database.ts';
import type { UserscriptDeps } from './deps.ts';

export function toSummary({
  token: _token,
  position: _position,
  generation: _generation,
  ...summary
}: UserscriptRow): UserscriptSummary {
  return summary;
}

export async function setSettings(
  { store, changed }: UserscriptDeps,
  id: string,
  settings: UserscriptSettings,
): Promise<void> {
  for (const [list, parse] of Object.entries(ruleParsers)) {
    const unusable = settings.added[list as keyof typeof ruleParsers].find((text) => !parse(text));
    if (unusable)
      throw new HostError('validation', `"${unusable}" is not a usable pattern. Write it like https://example.com/*.`);
  }
  if (settings.updateUrl !== '' && !/^https?:$/.test(URL.parse(settings.updateUrl)?.protocol ?? '')) {
    throw new HostError('validation', `"${settings.updateUrl}" is not an http or https address.`);
  }
  await store.update([id], () => ({ settings }));
  await changed();
}

export async function setOffForSite(
  { store, changed }: UserscriptDeps,
  id: string,
  url: string,
  isOff: boolean,
): Promise<void> {
  const exclusion = sitePattern(url);
  await store.update([id], ({ settings }) => {
    const others = settings.added.excludeMatches.filter((text) => text !== exclusion);
    return {
      settings: { ...settings, added: { ...settings.added, excludeMatches: isOff ? [...others, exclusion] : others } },
    };
  });
  await changed();
}
