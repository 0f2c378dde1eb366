import { type JournalEntry, journalEventName } from '../../core/protocol/journal.ts';

export type Journal = (writes: JournalEntry['writes']) => void;

/** To be called before any script runs, since one in an isolated world could listen for this. */
export function open(): Journal {
  const name = journalEventName(chrome.runtime);
  const url = location.href;
  const node = document.createTextNode('');
  window.dispatchEvent(new MouseEvent(name, { relatedTarget: node }));
  return (writes) => node.dispatchEvent(new CustomEvent<JournalEntry>(name, { detail: { url, writes } }));
}
