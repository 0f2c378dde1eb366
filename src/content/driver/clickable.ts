import { signals } from '../../core/protocol/driver.ts';
import { allRoots } from './flat-tree.ts';

/** What can be clicked without having a role that says so. */

export type Clickability = 'sure' | 'likely' | undefined;

/** Elements with a listener for the pointer, which only the debugger can tell. */
const listening = new WeakSet<EventTarget>();
const noteListener = ({ target }: Event): unknown => target && listening.add(target);

export function awaitListeners(): void {
  for (const root of allRoots()) root.addEventListener(signals.listens, noteListener, true);
}

/** A listener may as well be there for the elements inside. */
export function clickabilityOf(element: Element, cursor: string, outerCursor: string): Clickability {
  if (element.matches('body, html') || (element instanceof HTMLLabelElement && element.control)) return undefined;
  if ((cursor !== outerCursor && /^(pointer|move|grab)$/.test(cursor)) || element.matches('[draggable=true]'))
    return 'sure';
  return listening.has(element) || element.matches('[onclick], [tabindex]:not([tabindex^="-"])') ? 'likely' : undefined;
}
