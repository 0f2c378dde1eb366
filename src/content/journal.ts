import { type JournalEntry, journalEventName } from '../core/protocol/journal.ts';

let count = 0;

function store(event: Event): void {
  // The keys sort in the order of the writes.
  const key = `${Date.now()} ${String(++count).padStart(6, '0')} ${Math.random()}`;
  void chrome.storage.local.set({ [key]: (event as CustomEvent<JournalEntry>).detail });
}

const name = journalEventName(chrome.runtime);
window.addEventListener(name, (event) => (event as MouseEvent).relatedTarget?.addEventListener(name, store), {
  once: true,
});
