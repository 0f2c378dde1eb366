import type { Line } from '../../core/page/lines.ts';
import { tidy } from './roles.ts';

/** The nodes of an outline. */

export interface Item extends Omit<Line, 'depth' | 'ref' | 'documentId'> {
  /** Plain text has none. */
  element?: Element;
  canBeActedOn?: boolean;
  children: Item[];
}

/** Gathers items, and the text between them. */
export class Siblings {
  readonly items: Item[] = [];
  #text = '';
  /** What stands between the last item and what comes next, or nothing after the end of a paragraph. */
  #joins: string | undefined;

  write(text: string): void {
    this.#text += text;
  }

  add(item: Item, isInline: boolean): void {
    // The item has a line of its own, which sets it apart from the cell before.
    if (this.#text.trimEnd().endsWith('|')) this.#text = this.#text.trimEnd().slice(0, -1);
    this.#flush();
    this.items.push(Object.assign(item, { joins: isInline ? this.#joins : undefined }));
    this.#joins = isInline ? '' : undefined;
  }

  endParagraph(): Item[] {
    this.#flush();
    this.#joins = undefined;
    return this.items;
  }

  #flush(): void {
    const text = this.items.length > 0 ? this.#text.replace(/^\s*\|(?= )/, '') : this.#text;
    const value = text.includes('\n') ? text.trim() : tidy(text);
    const isText = /[^\s|]/.test(value);
    const joins = this.#joins === undefined ? undefined : /^\s/.test(text) ? ' ' : this.#joins;
    if (isText) this.items.push({ role: 'text', value, joins, children: [] });
    this.#joins = isText ? (/\s$/.test(text) ? ' ' : '') : joins;
    this.#text = '';
  }
}

export function controlsIn(items: Item[]): Item[] {
  return items.flatMap((item) => (item.canBeActedOn || item.role === 'iframe' ? item : controlsIn(item.children)));
}

export function textOf(items: Item[], hasControls = true): string {
  const wordsOf = ({ name, value, children, canBeActedOn }: Item): string =>
    canBeActedOn && !hasControls ? '' : `${name ?? ''} ${value ?? ''} ${name ? '' : textOf(children, hasControls)}`;
  return tidy(items.map(wordsOf).join(' '));
}

export function* walk(items: Item[], depth = 0): Generator<[Item, number]> {
  for (const item of items) {
    yield [item, depth];
    yield* walk(item.children, depth + 1);
  }
}
