import type { Key } from '../../core/page/keys.ts';
import type { Click, Point } from '../../core/protocol/driver.ts';
import { bubbling } from './fields.ts';
import { elementAt, focusedElement, lineageOf, queryAll } from './flat-tree.ts';
import { isShown } from './visibility.ts';

/** The events of a mouse and a keyboard, made by script. */

function point(target: Element, phase: string, { x, y }: Point, more: MouseEventInit = {}): boolean {
  const init = {
    ...bubbling,
    cancelable: true,
    view: window,
    clientX: x,
    clientY: y,
    bubbles: phase !== 'enter',
    ...more,
  };
  target.dispatchEvent(
    new PointerEvent(`pointer${phase}`, { ...init, pointerType: 'mouse', pointerId: 1, isPrimary: true }),
  );
  return target.dispatchEvent(new MouseEvent(`mouse${phase}`, init));
}

export function fakeClick(element: HTMLElement, kind: Click, at: Point): void {
  const target = elementAt(at.x, at.y) ?? element;
  point(target, 'over', at);
  for (const around of lineageOf(target)) point(around, 'enter', at);
  point(target, 'move', at);
  const button = kind === 'right_click' ? 2 : 0;
  const fire = (type: string, detail: number): boolean =>
    target.dispatchEvent(
      new PointerEvent(type, {
        ...bubbling,
        cancelable: true,
        view: window,
        clientX: at.x,
        clientY: at.y,
        button,
        detail,
      }),
    );
  for (let detail = 1; detail <= { hover: 0, click: 1, right_click: 1, double_click: 2 }[kind]; detail++) {
    if (point(target, 'down', at, { button, buttons: button || 1, detail })) element.focus();
    point(target, 'up', at, { button, detail });
    fire(button ? 'contextmenu' : 'click', detail);
  }
  if (kind === 'double_click') fire('dblclick', 2);
}

export function fakeDrag(element: Element, path: Point[]): void {
  path.forEach((at, index) => {
    const target = elementAt(at.x, at.y) ?? element;
    point(target, index === 0 ? 'down' : 'move', at, { buttons: 1 });
    if (index === path.length - 1) point(target, 'up', at);
  });
}

/** Gives whether the page took it. */
export function drop(element: Element, dataTransfer: DataTransfer, from = element): boolean {
  element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  const start = from.getBoundingClientRect();
  // A sortable list makes room only once the middle of an item has been passed.
  const [clientX, clientY] = [x + width / 2 + Math.sign(x - start.x) * 3, y + height / 2 + Math.sign(y - start.y) * 3];
  const init = { ...bubbling, cancelable: true, dataTransfer, clientX, clientY };
  element.dispatchEvent(new DragEvent('dragenter', init));
  const isWelcome = !element.dispatchEvent(new DragEvent('dragover', init));
  element.dispatchEvent(new DragEvent(isWelcome ? 'drop' : 'dragleave', init));
  return isWelcome;
}

/** The browser's own would take over the real mouse. */
export function dragAndDrop(element: Element, destination: Element): void {
  const source = element.closest('[draggable=true]') ?? element;
  const init = { ...bubbling, cancelable: true, dataTransfer: new DataTransfer() };
  const isTaken =
    source.dispatchEvent(new DragEvent('dragstart', init)) && drop(destination, init.dataTransfer, source);
  source.dispatchEvent(new DragEvent('dragend', init));
  if (!isTaken) throw new Error('The page does not take it there.');
}

/** The command changes the field as typing does, which frameworks notice. */
export function fakeTyping(element: Element, text: string): void {
  const init = { ...bubbling, cancelable: true, key: [...text].at(-1) ?? 'Delete' };
  element.dispatchEvent(new KeyboardEvent('keydown', init));
  const input = { ...init, data: text, inputType: text ? 'insertText' : 'deleteContentForward' };
  if (element.dispatchEvent(new InputEvent('beforeinput', input)))
    document.execCommand(text ? 'insertText' : 'delete', false, text);
  element.dispatchEvent(new KeyboardEvent('keyup', init));
}

export function fakeKey(key: Key): void {
  const target = (focusedElement() ?? document.documentElement) as HTMLElement;
  const fire = (type: string): boolean =>
    target.dispatchEvent(new KeyboardEvent(type, { ...key, ...bubbling, cancelable: true }));
  if (fire('keydown') && (!key.text || fire('keypress'))) doAsBrowser(target, key);
  fire('keyup');
}

/** A made event has no default action. */
function doAsBrowser(target: HTMLElement, { key, text, shiftKey, ctrlKey, metaKey }: Key): void {
  const command = { Backspace: 'delete', Delete: 'forwardDelete', a: (ctrlKey || metaKey) && 'selectAll' }[key];
  if (key === 'Tab') {
    const stops = queryAll<HTMLElement>('*').filter(
      (one) => one.tabIndex >= 0 && !one.matches(':disabled') && isShown(one),
    );
    stops.at((stops.indexOf(target) + (shiftKey ? -1 : 1)) % stops.length)?.focus();
  } else if (key === 'Escape') target.closest('dialog')?.requestClose();
  else if (
    /^(Enter| )$/.test(key) &&
    target.matches('a, button, summary, [type=checkbox], [type=radio], [type=submit]')
  )
    target.click();
  else if (key === 'Enter' && target instanceof HTMLInputElement) target.form?.requestSubmit();
  else if (command) document.execCommand(command);
  else if (text) document.execCommand('insertText', false, text);
}
