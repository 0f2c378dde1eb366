import type { Aim, Point } from '../../core/protocol/driver.ts';
import { isBanner, moveBanner } from './banner.ts';
import { contains, elementAt, frameSelector, lineageOf } from './flat-tree.ts';
import { describeElement } from './locate.ts';
import { controlSelector, isDisabled } from './roles.ts';
import { facesOf } from './visibility.ts';

/** The middle first. */
const shares = [0.5, 0.15, 0.85].flatMap((down) => [0.5, 0.1, 0.9].map((across) => [across, down] as const));

export function aim(element: Element, mayBeDisabled: boolean): Aim {
  const faces = facesOf(element);
  if (faces.length === 0) return { problem: 'It is hidden.' };
  if (!mayBeDisabled && isDisabled(element)) return { problem: 'It is disabled.' };

  let cover: Element | undefined;
  // A header that stays in view may cover it at one place and not at another.
  for (const block of [undefined, 'center', 'end', 'start'] as const) {
    for (const face of faces) {
      if (block) face.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
      const hits = pointsOf(face, block === undefined).map((point) => ({ point, hit: hitAt(point) }));
      // What hits a frame goes into another document, whose site may not be approved.
      const own = hits.filter(
        ({ hit }) =>
          hit && !hit.matches(frameSelector) && (contains(face, hit) || hit.closest('label')?.control === element),
      );
      // The middle of a card may be its Delete button.
      const isPlain = ({ hit }: (typeof own)[number]): boolean =>
        [element, face, undefined].includes(
          lineageOf(hit as Element).find((one) => one === face || one.matches(controlSelector)),
        );
      const best = own.find(isPlain) ?? (block && own[0]);
      if (best) return { point: best.point };
      cover ??= block && (hits[0]?.hit ?? undefined);
    }
  }
  return { problem: cover ? coveredBy(cover) : 'It has no size, or cannot be scrolled into view.' };
}

export function coveredBy(cover: Element): string {
  const dialog = lineageOf(cover).find((one) => one.matches('dialog, [role$=dialog]'));
  return `It is covered by ${describeElement(dialog ?? cover)}.`;
}

export function hitAt({ x, y }: Point): Element | null {
  const top = document.elementFromPoint(x, y);
  if (top && isBanner(top)) moveBanner();
  return elementAt(x, y);
}

/** A link that wraps has a box for each line. */
function pointsOf(element: Element, mustBeWhole: boolean): Point[] {
  const contents = new Range();
  contents.selectNodeContents(element);
  const boxes = [...element.getClientRects(), ...[...contents.getClientRects()].slice(0, 1)];
  return boxes.slice(0, 4).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < 1 || (mustBeWhole && height < box.height - 1)) return [];
    return shares.map(([across, down]) => ({ x: left + width * across, y: top + height * down }));
  });
}

/** Without a doctype, a bare `:hover` fits only links. */
export const isHovered = (element: Element): boolean => facesOf(element).some((face) => face.matches(':is(:hover)'));
