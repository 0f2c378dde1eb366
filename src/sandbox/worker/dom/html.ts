import { DOMParser } from 'linkedom/worker';
import { parse as parseTree, serialize } from 'parse5';

/** linkedom has the DOM, but takes markup as it stands. parse5 first mends it as a browser would. */
export function parse(text: string): object {
  return new DOMParser().parseFromString(serialize(parseTree(text, { scriptingEnabled: false })), 'text/html');
}
