import { find } from './find.ts';

const typedInputs = ['text', 'search', 'url', 'tel', 'email', 'password', 'number'];
const bubbling = { bubbles: true, composed: true };

export function aim(selector: string): { x: number; y: number } | null {
  const element = find(selector);
  if (element.matches(':disabled')) throw new Error(`${selector} is disabled.`);
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  // A link that wraps has nothing in the middle of its bounding box.
  const [box] = element.getClientRects();
  if (!box) return null;
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  return element.contains(document.elementFromPoint(point.x, point.y)) ? point : null;
}

/** Many widgets act on the press, and never hear of a bare click. */
export function click(selector: string): void {
  const { x: clientX = 0, y: clientY = 0 } = aim(selector) ?? {};
  const element = find(selector);
  const init = { ...bubbling, cancelable: true, view: window, clientX, clientY, pointerType: 'mouse', isPrimary: true };
  for (const phase of ['down', 'up']) {
    element.dispatchEvent(new PointerEvent(`pointer${phase}`, init));
    if (element.dispatchEvent(new MouseEvent(`mouse${phase}`, init)) && phase === 'down') element.focus();
  }
  if (element instanceof HTMLElement) element.click();
  else (element as Element).dispatchEvent(new PointerEvent('click', init));
}

export function selectText(selector: string): boolean {
  const field = findField(selector);
  field.focus();
  if (field instanceof HTMLTextAreaElement || (field instanceof HTMLInputElement && typedInputs.includes(field.type))) {
    field.select();
  } else if (field.isContentEditable) getSelection()?.selectAllChildren(field);
  else return false;
  // Typing goes to whatever has the focus.
  return document.activeElement?.contains(field) === true && document.activeElement !== document.body;
}

/** Typing fires `change` only once the field is left, which would close its suggestions. */
export function commitText(): void {
  document.activeElement?.dispatchEvent(new Event('change', bubbling));
}

export function fill(selector: string, value: string): void {
  const field = findField(selector);
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) {
    if (!/^(true|false)$/.test(value)) throw new Error(`${selector} takes true or false, not "${value}".`);
    if (field.checked !== (value === 'true')) field.click();
    return;
  }

  field.focus();
  if (field instanceof HTMLSelectElement) {
    const options = [...field.options];
    const option = options.find((one) => one.value === value) ?? options.find(({ label }) => label === value);
    if (!option) throw new Error(`Option not found: "${value}" in ${selector}`);
    field.selectedIndex = option.index;
  } else if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const before = field.value;
    field.value = value;
    if (field.value === '' && value.trim() !== '') {
      field.value = before;
      throw new Error(`${selector}, a field of type ${field.type}, does not take "${value}".`);
    }
  } else field.innerText = value;
  field.dispatchEvent(new InputEvent('input', bubbling));
  field.dispatchEvent(new Event('change', bubbling));
}

function findField(selector: string): HTMLElement {
  const field = find(selector);
  if (!field.matches('input, textarea, select') && !field.isContentEditable)
    throw new Error(`${selector} is not a field.`);
  if (field.matches(':disabled, [readonly]')) throw new Error(`${selector} is disabled or read-only.`);
  return field;
}
