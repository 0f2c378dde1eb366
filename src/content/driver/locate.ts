import { excerpt } from '../../core/lines.ts';
import { describeLine } from '../../core/page/lines.ts';
import type { Locator, Target } from '../../core/page/step.ts';
import type { Match, Matches } from '../../core/protocol/driver.ts';
import { childrenOf, lineageOf, queryAll } from './flat-tree.ts';
import { type Item, walk } from './items.ts';
import { outline } from './outline.ts';
import { counter, findByRef, refOf } from './refs.ts';
import { controlRoles, nameOf, roleOf, shorten, tidy } from './roles.ts';
import { facesOf, isShown } from './visibility.ts';

/** From a locator to elements, and from an element to the target that finds it again. */

const mostDescribed = 10;
const simplify = (name = ''): string =>
  name
    .toLowerCase()
    .replace(/[\s*:.…]+/g, ' ')
    .trim();

type Named = Item & { element: Element };

const isNamed = (item: Item): item is Named => item.element !== undefined;

export function locate(locator: Locator, isForUpload: boolean): Matches {
  const { ref, selector, within } = locator;
  let groups: Element[][];
  let hiddenCount = 0;
  if (ref || selector) {
    const all = ref ? [findByRef(ref) ?? []].flat() : queryAll(selector ?? '');
    const shown = all.filter((one) => facesOf(one).length > 0 || (isForUpload && one.matches('[type=file]')));
    groups = [shown, [], []];
    hiddenCount = all.length - shown.length;
  } else groups = byName(locator);

  const [exact = [], loose = [], near = []] = groups.map((found, index) => {
    const areas = areasOf(found);
    const isWanted = (one: Element): boolean => !within || index === 2 || hasWords(areas.get(one), within);
    // Only the first few are ever shown.
    return found.filter(isWanted).map((one, place) => toMatch(one, place < mostDescribed ? areas.get(one) : undefined));
  });
  if (within && exact.length + loose.length === 0)
    near.unshift(...locate({ ...locator, within: undefined }, isForUpload).exact);
  return { exact, loose, near: near.slice(0, mostDescribed), hiddenCount, ...counter };
}

function byName({ role, name }: Target): Element[][] {
  const items = Array.from(walk(outline()), ([item]) => item).filter(isNamed);
  const wanted = simplify(name);
  const hasRole = (item: Item): boolean => (role ? item.role === role.toLowerCase() : item.canBeActedOn === true);
  const label = (item: Item): string => item.name || (controlRoles.has(item.role) ? '' : (item.value ?? ''));
  const fitting = (test: (item: Item) => boolean): Element[] => items.filter(test).map(({ element }) => element);
  const exact = fitting((item) => hasRole(item) && (name === undefined || label(item) === shorten(name)));
  const loose = fitting((item) => hasRole(item) && wanted !== '' && simplify(label(item)) === wanted);
  if (exact.length + loose.length > 0) return [exact, loose, []];

  const texts = name && (!role || role === 'text') ? byText(name) : [];
  const overlaps = (text: string): boolean => text !== '' && (text.includes(wanted) || wanted.includes(text));
  const similar = fitting((item) => (item.canBeActedOn || hasRole(item)) && overlaps(simplify(label(item))));
  return [texts, [], (similar.length > 0 ? similar : fitting(hasRole)).slice(0, mostDescribed)];
}

/** The innermost elements that say just this. */
function byText(text: string): Element[] {
  const wanted = simplify(text);
  const says = (element: Element): boolean =>
    element.textContent.length < text.length + 500 && simplify(element.textContent) === wanted;
  return queryAll(':not(html, body, head *)').filter(
    (one) => says(one) && ![...one.children].some(says) && isShown(one),
  );
}

/** For each element the largest part of the page that has none of the others, such as its row. */
function areasOf(elements: Element[]): Map<Element, Element> {
  const counts = new Map<Element, number>();
  const lineages = elements.map((element) => [...lineageOf(element)]);
  for (const above of lineages.flat()) counts.set(above, (counts.get(above) ?? 0) + 1);
  // One that is alone has the whole page to itself, in which the text of any other row would be found.
  const bound = (lineage: Element[]): Element | undefined =>
    elements.length === 1
      ? lineage.find((one) => one.matches('tr, li, [role=row], [role=listitem], article, fieldset, form, section'))
      : undefined;
  return new Map(
    lineages.map((lineage) => [
      lineage[0] as Element,
      bound(lineage) ?? lineage.findLast((one) => counts.get(one) === 1) ?? (lineage[0] as Element),
    ]),
  );
}

function* textsIn(element: Element): Generator<string> {
  for (const child of childrenOf(element)) {
    if (child instanceof Text && child.data.trim()) yield tidy(child.data);
    else if (
      child instanceof Element &&
      !child.matches('select, textarea') &&
      (child.checkVisibility() || child.localName === 'slot')
    )
      yield* textsIn(child);
  }
}

/** As whole words, so that "Order 1" is not in "Order 12". */
function hasWords(area: Element | undefined, words: string): boolean {
  const spaced = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  return area !== undefined && spaced([...textsIn(area)].join(' ')).includes(spaced(words));
}

export function describeElement(element: Element): string {
  const name = nameOf(element) || excerpt(textsIn(element).next().value ?? '');
  return describeLine({ role: roleOf(element) ?? element.localName, name });
}

function toMatch(element: Element, area: Element | undefined): Match {
  const ref = refOf(element);
  const around = area && area !== element ? excerpt([...textsIn(area).take(8)].join(' ')) : '';
  return {
    ref,
    description: `${area ? describeElement(element) : ''} [ref=${ref}]${around && ` within ${JSON.stringify(around)}`}`,
  };
}

/** By role and name where it has them, and by its place only where nothing else tells it from its twins. */
export function targetOf(element: Element, all: Item[]): Target {
  const items = all.filter(isNamed);
  const own = items.find((item) => item.element === element);
  const text = own ? '' : tidy(element.textContent);
  const base: Target = own
    ? { role: own.role, name: own.name || undefined }
    : text && text.length < 100
      ? { name: text }
      : { selector: element.localName };
  const selector = !base.name && findSelector(element);
  if (selector) return { selector };

  const isTwin = (item: Named): boolean => item.role === base.role && (!base.name || item.name === base.name);
  const twins = own
    ? items.filter(isTwin).map((item) => item.element)
    : base.name
      ? byText(text)
      : queryAll(element.localName).filter(isShown);
  if (twins.length <= 1) return base;
  const areas = areasOf(twins);
  const isTelling = (words: string): boolean =>
    words.length <= 80 &&
    /[\p{L}\p{N}]/u.test(words) &&
    !twins.some((twin) => twin !== element && hasWords(areas.get(twin), words));
  const words = [...textsIn(areas.get(element) ?? element).take(10)];
  // A number alone is often the place in a list.
  const within = words.filter((one) => /\p{L}/u.test(one)).find(isTelling) ?? words.find(isTelling);
  return within ? { ...base, within } : { ...base, nth: twins.indexOf(element) + 1 };
}

/** Frameworks make up ids with digits and colons anew for each visit. */
function findSelector(element: Element): string | undefined {
  const [name, id] = ['name', 'id'].map((attribute) => element.getAttribute(attribute));
  const selectors = [
    name && `${element.localName}[name="${CSS.escape(name)}"]`,
    id && /^[a-z][a-z_-]*\d?$/i.test(id) && `#${id}`,
    element.matches('[type=file]') && 'input[type=file]',
  ];
  return selectors.find((selector): selector is string => Boolean(selector) && queryAll(String(selector)).length === 1);
}
