import {
  ruleLists,
  runAtValues,
  type SettingsChange,
  type UserscriptSettings,
  worlds,
} from '../../../core/userscript/model.ts';
import { changeBetween } from '../../../core/userscript/settings-change.ts';

type ListName = (typeof ruleLists)[number];

/** A script's settings as the text of each field. A checkbox has `true` or nothing. */
export type Fields = Record<
  'tags' | 'runAt' | 'noframes' | 'world' | 'updateUrl' | 'checksUpdates' | ListName | `keeps-${ListName}`,
  string
>;

/** What has been typed into a field, and what it held before the first key. */
export type Edits = Partial<Record<keyof Fields, { text: string; base: string }>>;

export function toFields({
  tags,
  runAt,
  noframes,
  world,
  updateUrl,
  checksUpdates,
  added,
  ignored,
}: UserscriptSettings): Fields {
  const lists = ruleLists.flatMap((list) => [
    [list, added[list].join('\n')],
    [`keeps-${list}`, ignored.includes(list) ? '' : 'true'],
  ]);
  return {
    ...Object.fromEntries(lists),
    tags: tags.join(', '),
    runAt: runAt ?? '',
    noframes: String(noframes ?? ''),
    world: world ?? '',
    updateUrl,
    checksUpdates: checksUpdates ? 'true' : '',
  };
}

/** Only what was changed in the form, so that what has changed elsewhere meanwhile stays. */
export function changeOf(stored: Fields, edits: Edits): SettingsChange {
  const read = (side: 'base' | 'text'): UserscriptSettings =>
    fromFields({ ...stored, ...Object.fromEntries(Object.entries(edits).map(([name, edit]) => [name, edit[side]])) });
  return changeBetween(read('base'), read('text'));
}

function fromFields(fields: Fields): UserscriptSettings {
  const items = (text: string, separator: RegExp): string[] =>
    text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  // People paste whole header lines too.
  const lines = (list: ListName): string[] =>
    items(fields[list], /\n/).map((line) => line.replace(/^(\/\/\s*)?@[\w-]+\s+/, ''));
  return {
    tags: items(fields.tags, /[,，]/),
    checksUpdates: fields.checksUpdates !== '',
    updateUrl: fields.updateUrl.trim(),
    added: Object.fromEntries(ruleLists.map((list) => [list, lines(list)])) as UserscriptSettings['added'],
    ignored: ruleLists.filter((list) => fields[`keeps-${list}`] === ''),
    runAt: runAtValues.find((value) => value === fields.runAt),
    world: worlds.find((value) => value === fields.world),
    noframes: fields.noframes === '' ? undefined : fields.noframes === 'true',
  };
}
