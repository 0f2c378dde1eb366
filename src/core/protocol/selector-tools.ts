import type { AddedNode, DomInput, DomOutput } from '../api/dom-apis.ts';

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What content/selector-tools does in a tab for `CAT.agent.dom`. Arguments and results travel as JSON. */
export interface SelectorTools {
  read(selector: string | null, removeTags: string[], maxLength: number): DomOutput<'readPage'>;
  /** In the coordinates of the document. Without a selector, the whole of it. */
  measure(selector: string | null): Rectangle;
  /** Brings an element into view, and gives where a pointer would hit it, or null if it would hit another. */
  aim(selector: string): { x: number; y: number } | null;
  click(selector: string): void;
  /** Selects all of a field's text. False where typing is not how the field is filled. */
  selectText(selector: string): boolean;
  commitText(): void;
  fill(selector: string, value: string): void;
  scroll(direction: DomInput<'scroll'>['direction'], selector: string | null): DomOutput<'scroll'>;
  waitFor(selector: string, timeoutMs: number): Promise<DomOutput<'waitFor'>>;
  watch(monitorId: string): void;
  readWatch(monitorId: string, stops: boolean): AddedNode[];
}
