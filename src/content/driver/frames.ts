import type { Aim, Driver, Point } from '../../core/protocol/driver.ts';
import { coveredBy, hitAt } from './aim.ts';
import { focusedElement, frameSelector, queryAll } from './flat-tree.ts';
import { isShown } from './visibility.ts';

/** The browser does not say which element holds which document, so each document is asked for its place. */

const documentIds = new WeakMap<Element, string>();

const allFrames = (): HTMLIFrameElement[] => queryAll(frameSelector);

export const documentIdOf = (frame: Element): string | undefined => documentIds.get(frame);

function note(documentId: string, source: unknown): void {
  const frame = allFrames().find(({ contentWindow }) => contentWindow === source);
  if (frame) documentIds.set(frame, documentId);
}

export const noteFrame = (documentId: string, index: number): void => note(documentId, window[index]);

/** A frame in a shadow root has no index. The page hears the message too. */
export function awaitFrame(documentId: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    function onMessage(event: MessageEvent): void {
      if (event.data !== documentId) return;
      removeEventListener('message', onMessage, true);
      note(documentId, event.source);
      resolve();
    }
    addEventListener('message', onMessage, { capture: true, signal });
  });
}

/** Where its document is drawn, inside the border and padding. */
function placeOf(frame: HTMLElement): Point & { width: number; height: number; scale: number } {
  const { x, y, width } = frame.getBoundingClientRect();
  const scale = width / frame.offsetWidth || 1;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const [left, top] = [Number.parseFloat(paddingLeft), Number.parseFloat(paddingTop)];
  return {
    x: x + (frame.clientLeft + left) * scale,
    y: y + (frame.clientTop + top) * scale,
    width: (frame.clientWidth - left) * scale,
    height: (frame.clientHeight - top) * scale,
    scale,
  };
}

export function listFrames(): ReturnType<Driver['listFrames']> {
  const focused = focusedElement();
  return allFrames()
    .filter((frame) => frame.checkVisibility())
    .map((frame) => ({
      documentId: documentIdOf(frame),
      box: placeOf(frame),
      isShown: isShown(frame),
      hasFocus: frame === focused,
    }));
}

export function aimThrough(documentId: string, inner: Point): Aim {
  const frame = allFrames().find((one) => documentIdOf(one) === documentId);
  if (!frame) return { problem: 'Its frame has gone.' };
  let hit: Element | null = null;
  for (const block of [undefined, 'center', 'start', 'end'] as const) {
    if (block) frame.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    const { x, y, scale } = placeOf(frame);
    const point = { x: x + inner.x * scale, y: y + inner.y * scale };
    // A frame can be far higher than the view.
    if (block && (point.y < 0 || point.y >= innerHeight)) {
      const before = scrollY;
      scrollBy({ top: point.y - innerHeight / 2, behavior: 'instant' });
      point.y -= scrollY - before;
    }
    hit = hitAt(point);
    if (hit === frame) return { point };
  }
  return { problem: hit ? coveredBy(hit) : 'Its frame cannot be scrolled into view.' };
}
