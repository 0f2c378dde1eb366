import { lineageOf } from './flat-tree.ts';

const farOffPx = -999;

/** Whether a person can see nothing of an element and all that is in it, however they scroll. */
export function hidesAll(element: Element, style: CSSStyleDeclaration): boolean {
  const { display, position } = style;
  if (display === 'contents') return false;
  if (display === 'none' || !element.checkVisibility() || element.hasAttribute('inert')) return true;
  // What has a transition is about to fade in, or does so under the pointer.
  const fadesIn = (): boolean =>
    style.pointerEvents !== 'none' && (style.transitionDuration !== '0s' || style.animationName !== 'none');
  // A field that is see-through lies over what is drawn in its place.
  if (style.opacity === '0' && !element.matches('input, select') && !fadesIn()) return true;
  if (position === 'absolute' && [style.left, style.top].some((side) => Number.parseFloat(side) <= farOffPx))
    return true;

  const clips = style.overflow !== 'visible' && display !== 'inline' && !element.matches('html, body');
  if (!clips && position !== 'fixed') return false;
  const { width, height, left, right, top, bottom } = element.getBoundingClientRect();
  if (width === 0 || height === 0) return clips;
  return position === 'fixed' && (right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight);
}

export function isShown(element: Element): boolean {
  return (
    getComputedStyle(element).visibility === 'visible' &&
    !lineageOf(element).some((one) => hidesAll(one, getComputedStyle(one)))
  );
}

/** Sites hide these fields, and draw their labels in their place. */
export const isDrawnByLabel = (element: Element): element is HTMLInputElement =>
  element.matches('input:is([type=checkbox], [type=radio], [type=file])');

/** What a person could press to work an element. */
export const facesOf = (element: Element): Element[] =>
  [element, ...(isDrawnByLabel(element) ? (element.labels ?? []) : [])].filter(isShown);

export function hasSize(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}
