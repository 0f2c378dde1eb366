import { excerpt } from '../../core/lines.ts';
import type { Facts } from '../../core/protocol/driver.ts';
import { contains, focusedElement, frameSelector, lineageOf } from './flat-tree.ts';
import { walk } from './items.ts';
import { targetOf } from './locate.ts';
import { outline } from './outline.ts';
import { controlSelector, hintOf, isChecked, isPassword, nameOf, roleOf, tidy } from './roles.ts';
import { isShown } from './visibility.ts';

export const bubbling = { bubbles: true, composed: true };

function coversField(element: Element): boolean {
  const isTucked = (field: Element): boolean => field.checkVisibility() && !isShown(field);
  const holders = lineageOf(element)
    .take(3)
    .filter((one) => !one.matches('body, html, form'));
  return (
    !element.closest(controlSelector) &&
    holders.some((one) => [...one.querySelectorAll(':scope > div > textarea')].some(isTucked))
  );
}

export function findTypingField(): Element | undefined {
  const focused = focusedElement();
  return focused instanceof HTMLElement && kindOf(focused) === 'typed' && !focused.matches('[readonly]')
    ? focused
    : undefined;
}

function kindOf(element: HTMLElement): Facts['kind'] {
  if (element instanceof HTMLSelectElement) return 'select';
  if (element.matches('[aria-pressed]') || /checkbox|radio|switch/.test(roleOf(element) ?? '')) return 'checkable';
  if (element.localName === 'textarea') return 'typed';
  if (element.isContentEditable) return 'editor';
  if (!(element instanceof HTMLInputElement)) return coversField(element) ? 'covered editor' : 'other';
  if (/^(text|search|url|tel|email|password|number)$/.test(element.type)) return 'typed';
  return element.type === 'file' ? 'file' : /button|submit|reset|image/.test(element.type) ? 'other' : 'set';
}

export function describe(element: HTMLElement): Facts {
  const items = [...walk(outline())].map(([item]) => item);
  const before = items[items.findIndex((item) => item.element === element) - 1];
  const caption = before?.role === 'text' && (before.value ?? '').length < 40 && before.value;
  return {
    target: targetOf(element, items),
    label: nameOf(element) || caption || hintOf(element),
    kind: kindOf(element),
    isPassword: isPassword(element),
    isChecked: isChecked(element),
    isReadOnly: element.matches('[readonly]'),
    isOpenList: element.matches('[role=listbox], [aria-expanded=true]'),
    isDraggable: element.closest('[draggable=true]') !== null,
  };
}

let lastKey: { event: Event; field: Element; text: string } | undefined;

const textIn = (field: Element): string => ('value' in field ? String(field.value) : field.textContent);

export const wasKeySwallowed = (field: Element | undefined): boolean =>
  field !== undefined && lastKey?.field === field && lastKey.event.defaultPrevented && lastKey.text === textIn(field);

export function focus(element: HTMLElement, selectsText: boolean): boolean {
  lastKey = undefined;
  const noteKey = (event: Event): void => {
    lastKey = { event, field: element, text: textIn(element) };
  };
  addEventListener('keydown', noteKey, { capture: true, once: true });
  element.focus();
  if (selectsText && (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) element.select();
  else if (selectsText) getSelection()?.selectAllChildren(element);
  const focused = focusedElement();
  if (!focused || focused.matches(frameSelector)) return false;
  return (
    contains(element, focused) ||
    (focused instanceof HTMLElement && focused.isContentEditable && contains(focused, element))
  );
}

/** Typing fires `change` only once the field is left, which would close its suggestions. */
export function commit(field: Element): void {
  field.dispatchEvent(new Event('change', bubbling));
}

function announce(field: Element): void {
  field.dispatchEvent(new InputEvent('input', bubbling));
  commit(field);
}

const forms: Record<string, string> = {
  ...{ date: '2030-12-31', time: '23:59', 'datetime-local': '2030-12-31T23:59' },
  ...{ month: '2030-12', week: '2030-W52', color: '#0080ff' },
};

/** For the fields that are picked from rather than typed in. */
export function setValue(field: HTMLInputElement, text: string): void {
  const before = field.value;
  field.focus();
  field.value = text.trim();
  const isTaken =
    field.type === 'range'
      ? field.valueAsNumber === Number(text)
      : field.type === 'color'
        ? field.value === text.trim().toLowerCase()
        : field.value !== '' || text.trim() === '';
  if (isTaken) {
    announce(field);
    return;
  }
  field.value = before;
  const form =
    forms[field.type] ?? `a number from ${field.min || 0} to ${field.max || 100}, in steps of ${field.step || 1}`;
  throw new Error(`A field of type ${field.type} does not take "${excerpt(text)}". Give it as ${form}.`);
}

export function select(list: HTMLSelectElement, labels: string[]): { problem?: string } {
  if (list.matches(':disabled')) return { problem: 'It is disabled.' };
  if (labels.length !== 1 && !list.multiple) throw new Error('It takes one option.');
  const options = [...list.options];
  const chosen = labels.map(
    (wanted) =>
      options.find(({ label }) => tidy(label) === tidy(wanted)) ??
      options.find(({ value }) => value === wanted) ??
      options.find(({ label }) => tidy(label).toLowerCase() === tidy(wanted).toLowerCase()),
  );
  const index = chosen.findIndex((option) => !option || option.matches(':disabled'));
  if (index >= 0) {
    const wanted = labels[index] ?? '';
    const all = options.map(({ label }) => label);
    const similar = all.filter((label) => label.toLowerCase().includes(wanted.toLowerCase()));
    const known = excerpt((similar.length > 0 ? similar : all).map((label) => JSON.stringify(label)).join(', '), 600);
    return {
      problem: chosen[index]
        ? `The option "${excerpt(wanted)}" is disabled.`
        : `It has no option "${excerpt(wanted)}". It has ${known || 'none'}.`,
    };
  }
  list.focus();
  for (const option of list.multiple ? options : chosen) if (option) option.selected = chosen.includes(option);
  announce(list);
  return {};
}
