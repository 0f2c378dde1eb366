import { type JournalEntry, journalEventName } from '../core/protocol/journal.ts';

// The keys sort in the order of the writes.
let count = 0;
window.addEventListener(journalEventName(chrome.runtime), (event) => {
  const key = `${Date.now()} ${String(++count).padStart(6, '0')} ${Math.random()}`;
  event.preventDefault();
  void chrome.storage.local.set({ [key]: (event as CustomEvent<JournalEntry>).detail });
});
