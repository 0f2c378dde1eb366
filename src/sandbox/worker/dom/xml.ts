import { DOMParser, Document, Element, type Node } from '@xmldom/xmldom';
import { is, type Options, selectAll, selectOne } from 'css-select';

type Adapter = NonNullable<Options<Node, Element>['adapter']>;

const childrenOf = (node: Node): Node[] => Array.from(node.childNodes ?? []);

const adapter: Adapter = {
  isTag: (node): node is Element => node.nodeType === node.ELEMENT_NODE,
  getAttributeValue: (element, name) => element.getAttribute(name) ?? undefined,
  hasAttrib: (element, name) => element.hasAttribute(name),
  getChildren: childrenOf,
  getName: (element) => element.localName ?? '',
  getParent: (element) => element.parentNode,
  getSiblings: (node) => (node.parentNode ? childrenOf(node.parentNode) : [node]),
  getText: (node) => node.textContent ?? '',
  removeSubsets: (nodes) => nodes,
};

const options = { adapter, xmlMode: true, relativeSelector: false };

// xmldom knows namespaces, but no selectors.
for (const { prototype } of [Document, Element]) {
  Object.assign(prototype, {
    querySelector(this: Node, selector: string): Element | null {
      return selectOne(selector, this, options);
    },
    querySelectorAll(this: Node, selector: string): Element[] {
      return selectAll(selector, this, options);
    },
    matches(this: Element, selector: string): boolean {
      return is(this, selector, options);
    },
  });
}

/** As in a browser, malformed XML gives a document with a `parsererror` element. */
export function parse(text: string, type: string): Document {
  let fault = '';
  const parser = new DOMParser({
    onError(_, message): void {
      // A character that the text really holds is no fault of its form.
      if (message.startsWith('Unicode replacement character')) return;
      fault ||= message;
      throw new SyntaxError(message);
    },
  });
  try {
    return parser.parseFromString(text.replace(/^\uFEFF/, ''), type);
  } catch {
    const failed = new DOMParser().parseFromString('<parsererror/>', 'text/xml');
    failed.documentElement?.appendChild(failed.createTextNode(fault));
    return failed;
  }
}
