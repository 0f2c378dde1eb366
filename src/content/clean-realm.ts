import { type Lender, lendName } from './bridge.ts';

/** Marks a window where this has run. Elsewhere a runtime may have taken the page's own fakes. */
const clean = Symbol.for('clean');

function mayBeTampered(): boolean {
  if (window !== window.top) return window.frameElement !== null;
  // An opener can erase `opener`, but not that this document replaced the window's first, empty one.
  return window.opener !== null || (history.length === 1 && navigation.activation?.navigationType === 'replace');
}

/** A new frame takes as long as the rest of a small document's load, so the parent's runtime is asked first. */
function borrow(id: string): Element | undefined {
  // Only an HTML document shows its elements on `window`.
  if (!window.frameElement || document.contentType !== 'text/html' || !(clean in window.parent)) return undefined;
  const loan = (window.parent as unknown as Lender)[Symbol.for(lendName)]?.();
  return loan ? Object.assign(loan, { id }) : undefined;
}

function createFrame(): Element {
  // See `createUnnoticed`.
  const maker = document.contentType === 'text/html' ? document : (document.cloneNode() as Document);
  return maker.createElementNS('http://www.w3.org/1999/xhtml', 'iframe');
}

/**
 * A same-origin parent or opener can patch a new window's built-ins before its document starts. There
 * this adds an element from which the page's runtime takes untouched ones. The runtime removes it.
 */
export function provide(loanId: string): void {
  Object.assign(window, { [clean]: true });
  if (!mayBeTampered()) return;
  const source = document.documentElement.appendChild(borrow(loanId) ?? createFrame());
  // Where the page may run no script at all, neither may the runtime.
  document.addEventListener('DOMContentLoaded', () => source.remove());
}
