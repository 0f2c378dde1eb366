import { method, removeListener } from './natives.ts';
import { loan, realm } from './realm.ts';

/** The captured built-ins that only a document has. See natives.ts. */

export const attachShadow = method('Element', 'attachShadow');
export const appendChild = method('Node', 'appendChild');
export const removeChild = method('Node', 'removeChild');
export const textOf = method('Node', 'textContent', 'get');
export const relatedTargetOf = method('MouseEvent', 'relatedTarget', 'get');
const cloneNode = method('Node', 'cloneNode');
const adoptNode = method('Document', 'adoptNode');
const contentTypeOf = method('Document', 'contentType', 'get');
const createTextNode = method('Document', 'createTextNode');
const createElementNS = method('Document', 'createElementNS');
const windowOf = method('Window', 'window', 'get');

const frameOf = method('Window', 'frameElement', 'get');
const remove = method('Element', 'remove');

const xhtml = 'http://www.w3.org/1999/xhtml';

export const createElement = (tag: string): HTMLElement => createElementNS(document, xhtml, tag);

/** The browser gives up its view of an XML file once the document has made an HTML element, so a copy makes it. */
export const createUnnoticed = (tag: string): HTMLElement =>
  contentTypeOf(document) === 'text/html'
    ? createElement(tag)
    : adoptNode(document, createElementNS(cloneNode(document), xhtml, tag));

/** A node for events that nothing else hears. */
export const createTarget = (): Text => createTextNode(document, '');

/** The browser's own check of `this`, which runs none of the page's code. */
const passing =
  (check: (self: unknown) => unknown) =>
  (value: unknown): boolean => {
    try {
      check(value);
      return true;
    } catch {
      return false;
    }
  };

export const isWindow = passing(windowOf);
export const isEventTarget = passing((self) => removeListener(self, '', null));

/** To be called once every built-in has been taken. */
export function removeRealm(): void {
  if (loan) remove(loan);
  else if (realm !== window) remove(frameOf(realm));
}
