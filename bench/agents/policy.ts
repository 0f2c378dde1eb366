import { setTimeout as sleep } from 'node:timers/promises';
import type { Move, Page } from './product.ts';
import { type Node, need, type View } from './view.ts';

/** Solves one task from snapshots alone. It is given the first. */
export type Policy = (view: View, page: Page) => Promise<unknown>;

export const anyRole = /./;

export const click = (on: Node): Move => ({ action: 'click', on });
export const fill = (on: Node, value = ''): Move => ({ action: 'fill', on, value });
export const submit = (view: View): Move => click(view.one(anyRole, /^submit$/i, -1));

/** The innermost node that says just this. */
export const saying = (view: View, label: string | RegExp): Node | undefined => view.all(anyRole, label).at(-1);

/** What has no text, and is known only by what the snapshot says about it. */
export const icon = (nodes: Node[], word: string): Node =>
  need(
    nodes.find(({ name, states }) => [name, ...states].some((text) => text.includes(word))),
    `a ${word} icon`,
  );

/** Takes the moves that `next` finds, until it finds the last ones. */
export async function repeat(
  first: View,
  page: Page,
  next: (view: View, round: number) => { moves: Move[]; isLast?: boolean },
): Promise<void> {
  for (let [round, view] = [0, first]; round < 30; round++) {
    const { moves, isLast } = next(view, round);
    await page.act(...moves);
    if (isLast) return;
    view = await page.read();
  }
}

/** Looks again for a while, as for a menu that opens late. */
export async function lookFor(page: Page, find: (view: View) => Node | undefined): Promise<Node> {
  for (let tries = 0; tries < 10; tries++) {
    const found = find(await page.read());
    if (found) return found;
    await sleep(100);
  }
  throw new Error('The snapshot does not show what should have opened.');
}
