import { lineageOf, queryAll } from './flat-tree.ts';
import { isShown } from './visibility.ts';

const share = 0.8;

const scrolls = (box: Element): boolean =>
  (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1) &&
  /auto|scroll/.test(getComputedStyle(box).overflow);

/** Many applications scroll a part of the page, and not the page. */
function mainBox(): Element {
  const page = document.scrollingElement ?? document.documentElement;
  if (page.scrollHeight > page.clientHeight + 1) return page;
  const areaOf = (box: Element): number => box.clientWidth * box.clientHeight;
  return (
    queryAll('*')
      .filter(scrolls)
      .sort((a, b) => areaOf(b) - areaOf(a))[0] ?? page
  );
}

/** Without a direction, an element is only brought into view. */
export function scroll(element: Element | undefined, direction: string): void {
  if (element && !direction) {
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
    return;
  }
  const box = (element && lineageOf(element).find((one) => one.localName !== 'html' && scrolls(one))) ?? mainBox();
  const [across, down] = [box.clientWidth * share, box.clientHeight * share];
  const moves = new Map<string, ScrollToOptions>([
    ['up', { top: -down }],
    ['down', { top: down }],
    ['left', { left: -across }],
    ['right', { left: across }],
    ['top', { top: -box.scrollHeight }],
    ['bottom', { top: box.scrollHeight }],
  ]);
  const move = /^-?\d+$/.test(direction) ? { top: Number(direction) } : moves.get(direction.toLowerCase() || 'down');
  if (!move) throw new Error(`The value must be a number of pixels, or one of ${[...moves.keys()].join(', ')}.`);
  box.scrollBy({ ...move, behavior: 'instant' });
}

const listGapPx = 60;

/** A long list draws only the options in view. */
export function scrollList(opener: Element, isFromTop: boolean): boolean {
  const near = opener.getBoundingClientRect();
  const isList = (box: Element): boolean => {
    if (
      box.scrollHeight <= box.clientHeight + 8 ||
      box.contains(opener) ||
      getComputedStyle(box).overflowY === 'visible'
    )
      return false;
    const { left, right, top, bottom } = box.getBoundingClientRect();
    return (
      left < near.right &&
      right > near.left &&
      Math.max(top - near.bottom, near.top - bottom) < listGapPx &&
      isShown(box)
    );
  };
  const list = scrolls(opener) ? opener : queryAll('div, ul').findLast(isList);
  if (!list) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: isFromTop && before > 0 ? 0 : before + list.clientHeight * share, behavior: 'instant' });
  return list.scrollTop !== before;
}
