const refs = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((ref) => elements.delete(ref));

export const counter = { lastRef: 0 };

/** Before each call that can give out refs. A service worker that was stopped in mid-call is behind. */
export function countFrom(lastRef: number): void {
  counter.lastRef = Math.max(counter.lastRef, lastRef);
}

export function refOf(element: Element): string {
  return refs.getOrInsertComputed(element, () => {
    const ref = `e${++counter.lastRef}`;
    elements.set(ref, new WeakRef(element));
    collected.register(element, ref);
    return ref;
  });
}

export function findByRef(ref: string): Element | undefined {
  const element = elements.get(ref)?.deref();
  return element?.isConnected ? element : undefined;
}

export function byRef(ref: string): HTMLElement {
  const element = findByRef(ref);
  if (!element) throw new Error('It has been taken out of the page.');
  return element as HTMLElement;
}
