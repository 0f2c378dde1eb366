import { missingFrom } from './gains.ts';
import { ruleLists, type SettingsChange, type UserscriptSettings } from './model.ts';

type ListName = SettingsChange['lists'][number]['list'];

const listNames = ['tags', 'ignored', ...ruleLists] as const;
const fieldNames = ['checksUpdates', 'updateUrl', 'runAt', 'noframes', 'world'] as const;

function listOf(settings: UserscriptSettings, list: ListName): string[] {
  return list === 'tags' || list === 'ignored' ? settings[list] : settings.added[list];
}

/** What turns `before` into `after`, and touches nothing else. */
export function changeBetween(before: UserscriptSettings, after: UserscriptSettings): SettingsChange {
  const set = fieldNames.filter((name) => before[name] !== after[name]).map((name) => [name, after[name] ?? null]);
  const lists = listNames.map((list) => {
    const [had, has] = [listOf(before, list), listOf(after, list)];
    return { list, add: missingFrom(had, has), remove: missingFrom(has, had) };
  });
  return { set: Object.fromEntries(set), lists: lists.filter(({ add, remove }) => add.length + remove.length > 0) };
}

export const isEmptyChange = ({ set, lists }: SettingsChange): boolean => Object.keys(set).length + lists.length === 0;

export function withChange(settings: UserscriptSettings, { set, lists }: SettingsChange): UserscriptSettings {
  const next = structuredClone(settings);
  for (const [name, value] of Object.entries(set))
    if (value !== undefined) Object.assign(next, { [name]: value ?? undefined });
  for (const { list, add, remove } of lists) {
    const entries = missingFrom(remove, [...listOf(next, list), ...add]);
    if (list === 'ignored') next.ignored = ruleLists.filter((name) => entries.includes(name));
    else if (list === 'tags') next.tags = entries;
    else next.added[list] = entries;
  }
  return next;
}
