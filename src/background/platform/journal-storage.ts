import { localKeys } from './shared-state.ts';

/** What pages have left in the journal of value writes, the oldest first. */
export async function readJournal(): Promise<[key: string, entry: unknown][]> {
  const own = Object.entries(await chrome.storage.local.get(null)).filter(([key]) => localKeys.journal.test(key));
  return own.sort(([a], [b]) => (a < b ? -1 : 1));
}

export async function removeFromJournal(keys: string[]): Promise<void> {
  if (keys.length > 0) await chrome.storage.local.remove(keys);
}

export function onJournalWritten(listener: () => unknown): void {
  chrome.storage.local.onChanged.addListener(
    (changes) =>
      Object.entries(changes).some(([key, { newValue }]) => newValue && localKeys.journal.test(key)) && listener(),
  );
}
