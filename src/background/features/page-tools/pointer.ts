import type { Aim, Click, Point } from '../../../core/protocol/driver.ts';
import { delay } from '../../platform/abortable.ts';
import type { Turn } from './drives.ts';
import type { Found } from './find.ts';
import { sendInput } from './send-input.ts';

/** After so many misses, as of something that never stops moving, made events stand in. */
const mostMisses = 8;
const dragMoves = 8;
const pressMs = 40;
const dwellMs = 80;

/** Where it is in its own document, and in the tab. */
export async function aimAt(
  { frame, ref }: Found,
  mayBeDisabled = false,
): Promise<{ own: Point; inTab: Point } | { problem: string }> {
  const own = await frame.call('aim', ref, mayBeDisabled);
  let outer: Aim = own;
  for (let inner = frame; inner.parent && 'point' in outer; inner = inner.parent)
    outer = await inner.parent.call('aimThrough', inner.documentId, outer.point);
  if ('problem' in own) return own;
  return 'problem' in outer ? outer : { own: own.point, inTab: outer.point };
}

/** The mouse during one step. */
export class Pointer {
  readonly #turn: Turn;
  #own: Point = { x: 0, y: 0 };
  /** Set once the real mouse is known to be on the element. */
  #inTab: Point | undefined;
  #misses = 0;

  constructor(turn: Turn) {
    this.#turn = turn;
  }

  /** Moves onto an element, or says why it cannot yet. The browser routes input by where frames were last drawn, so its arrival is checked. */
  async approach(found: Found, mayBeDisabled = false): Promise<string | undefined> {
    const aimed = await aimAt(found, mayBeDisabled);
    if ('problem' in aimed) return aimed.problem;
    this.#own = aimed.own;
    this.#inTab = undefined;
    if (this.#misses >= mostMisses || !(await this.#send('mouseMoved', aimed.inTab))) return undefined;
    const [again, isHovered] = await Promise.all([
      aimAt(found, mayBeDisabled),
      found.frame.call('isHovered', found.ref),
    ]);
    if (isHovered && 'inTab' in again && Math.hypot(again.inTab.x - aimed.inTab.x, again.inTab.y - aimed.inTab.y) < 3) {
      this.#inTab = aimed.inTab;
      return undefined;
    }
    await delay(15 * ++this.#misses, this.#turn.signal);
    return this.approach(found, mayBeDisabled);
  }

  async click({ frame, ref }: Found, kind: Click): Promise<void> {
    const point = this.#inTab;
    const button = kind === 'right_click' ? 'right' : 'left';
    if (point && kind === 'hover') return;
    if (!point || !(await this.#send('mousePressed', point, { button, clickCount: 1 })))
      return frame.call('fakeClick', ref, kind, this.#own);
    // As a hand would. A field that the press has left may need a moment to take its value.
    await delay(pressMs, this.#turn.signal);
    // The press may have closed the tab or left the page, and must not be repeated.
    await this.#send('mouseReleased', point, { button, clickCount: 1 });
    if (kind !== 'double_click') return;
    for (const type of ['mousePressed', 'mouseReleased']) await this.#send(type, point, { button, clickCount: 2 });
  }

  /** `findEnd` gives the end in the same coordinates as the start. */
  async drag(found: Found, findEnd: (start: Point) => Promise<Point>): Promise<void> {
    const start = this.#inTab;
    const held = { button: 'left', buttons: 1, clickCount: 1 };
    const pathTo = (from: Point, to: Point): Point[] =>
      Array.from({ length: dragMoves + 1 }, (_, index) => ({
        x: from.x + ((to.x - from.x) * index) / dragMoves,
        y: from.y + ((to.y - from.y) * index) / dragMoves,
      }));
    if (!start) return found.frame.call('fakeDrag', found.ref, pathTo(this.#own, await findEnd(this.#own)));

    let end = start;
    await this.#send('mousePressed', start, held);
    try {
      end = await findEnd(start);
      for (const point of pathTo(start, end)) await this.#send('mouseMoved', point, held);
      // A sortable list hears no move while it makes room.
      for (const x of [end.x + 1, end.x, end.x + 1, end.x]) {
        await delay(dwellMs, this.#turn.signal);
        await this.#send('mouseMoved', { ...end, x }, held);
      }
    } finally {
      await this.#send('mouseReleased', end, { ...held, buttons: 0 });
    }
  }

  get isTrusted(): boolean {
    return this.#inTab !== undefined;
  }

  #send(type: string, point: Point, more: object = {}): Promise<boolean> {
    return sendInput(this.#turn, 'Input.dispatchMouseEvent', { type, ...point, ...more });
  }
}
