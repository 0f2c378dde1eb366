/** Published scripts look for "not found" in the message. */
export function find(selector: string): HTMLElement {
  const element = document.querySelector<HTMLElement>(selector);
  if (!element) throw new Error(`Element not found: ${selector}`);
  return element;
}

export function isVisible(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function textOf(element: Element, maxLength: number): string {
  const text = element instanceof HTMLElement ? element.innerText : element.textContent;
  return text.trim().slice(0, maxLength).toWellFormed();
}
