import { isRealmForeign, method, realm, removeListener } from './natives.ts';

/** The captured built-ins that only a document has. See natives.ts. */

export const attachShadow = method(realm.Element.prototype, 'attachShadow');
export const appendChild = method(realm.Node.prototype, 'appendChild');
export const removeChild = method(realm.Node.prototype, 'removeChild');
export const textOf = method(realm.Node.prototype, 'textContent', 'get');
export const relatedTargetOf = method(realm.MouseEvent.prototype, 'relatedTarget', 'get');
const cloneNode = method(realm.Node.prototype, 'cloneNode');
const adoptNode = method(realm.Document.prototype, 'adoptNode');
const contentTypeOf = method(realm.Document.prototype, 'contentType', 'get');
const createTextNode = method(realm.Document.prototype, 'createTextNode');
const createElementNS = method(realm.Document.prototype, 'createElementNS');
const windowOf = method(realm, 'window', 'get');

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

// Everything has been taken from the frame now.
if (isRealmForeign) {
  const frame = method(realm, 'frameElement', 'get')<Element>(realm);
  method(realm.Element.prototype, 'remove')(frame);
}
