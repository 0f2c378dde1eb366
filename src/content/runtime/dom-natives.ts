import { isRealmForeign, method, realm } from './natives.ts';

/** The captured built-ins that only a document has. See natives.ts. */

export const attachShadow = method(realm.Element.prototype, 'attachShadow');
export const appendChild = method(realm.Node.prototype, 'appendChild');
export const removeChild = method(realm.Node.prototype, 'removeChild');
export const createTextNode = method(realm.Document.prototype, 'createTextNode');
const createElementNS = method(realm.Document.prototype, 'createElementNS');

export const createElement = (tag: string): HTMLElement =>
  createElementNS(document, 'http://www.w3.org/1999/xhtml', tag);

// Everything has been taken from the frame now.
if (isRealmForeign) {
  const frame = method(realm, 'frameElement', 'get')<Element>(realm);
  method(realm.Element.prototype, 'remove')(frame);
}
