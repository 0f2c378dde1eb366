/** What this world inserts is bound by this world's CSP, not by the page's CSP or Trusted Types. */

const properties = new Set(['textContent', 'innerHTML', 'innerText', 'className']);

/** The styles that one runtime has added, by its ids for them. */
export type Styles = Map<number, WeakRef<HTMLStyleElement>>;

export function placeElement(element: Element, marker: ChildNode, attributes: [string, string | boolean][]): void {
  try {
    for (const [name, value] of attributes) {
      // As an attribute, `hidden: false` would hide.
      const isSwitch = typeof value === 'boolean' && typeof Reflect.get(element, name) === 'boolean';
      if (isSwitch || properties.has(name)) Reflect.set(element, name, value);
      else element.setAttribute(name, String(value));
    }
    marker.replaceWith(element);
  } finally {
    marker.remove();
  }
}

/** The page's policy judges a style anew whenever its world changes or moves it, so this world then writes it again. */
export function keepInForce(style: HTMLStyleElement): void {
  const renew = (): void => {
    if (style.isConnected && !style.sheet) style.replaceChildren(...style.childNodes);
    observer.takeRecords();
  };
  const observer = new MutationObserver(renew);
  observer.observe(style, { childList: true, characterData: true, subtree: true });
  style.addEventListener('error', renew);
}
