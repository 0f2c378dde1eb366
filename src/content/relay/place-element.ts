/** What this world inserts is bound by this world's CSP, not by the page's CSP or Trusted Types. */
export function placeElement(element: Element, marker: ChildNode, attributes: [string, string][]): boolean {
  try {
    for (const [name, value] of attributes) {
      if (name === 'textContent' || name === 'innerHTML') element[name] = value;
      else element.setAttribute(name, value);
    }
    marker.replaceWith(element);
    return true;
  } finally {
    marker.remove();
  }
}
