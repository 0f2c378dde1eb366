import { appendChild, createElement, removeChild, textOf } from '../runtime/dom-natives.ts';
import { bare, defineProperty, each, keys, OwnError, push, set, toText } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';
import { both, type Facade } from './facade.ts';

type Attributes = Record<string, unknown>;

let lastId = 0;

export function elementFacade({ channel }: Script): Facade {
  /** The relay fills and inserts the element, which frees it from the page's CSP. */
  function addElementTo(parent: Node, tag: string, given?: Attributes): Element {
    const values = given ?? {};
    const attributes: [string, string | boolean][] = [];
    const element = createElement(tag);
    each(keys(values), (name) => {
      const value = values[name];
      if (typeof value === 'function') set(element, name, value);
      else if (value !== undefined && value !== null)
        push(attributes, [name, typeof value === 'boolean' ? value : toText(value)]);
    });
    appendChild(channel.root, element);
    const marker = appendChild<Element>(channel.root, createElement('template'));
    channel.send({ type: 'hold-element' });
    // Whatever stayed in the root would lead a script, or the page, to the bridge.
    removeChild(channel.root, element);
    removeChild(channel.root, marker);
    appendChild(parent, marker);
    const id = ++lastId;
    if (!channel.send({ type: 'place-element', id, attributes }))
      throw new OwnError(`The <${tag}> element cannot be added.`);
    if (tag === 'style') rewriteByRelay(element, id);
    return element;
  }

  function rewriteByRelay(style: Element, id: number): void {
    const text = bare({
      get: (): string => textOf(style),
      set: (css: unknown): void => void channel.send({ type: 'restyle', id, css: toText(css ?? '') }),
      configurable: true,
    });
    each(['textContent', 'innerHTML', 'innerText'], (name) => defineProperty(style, name, text));
  }

  function addElement(first: Node | string | null, second?: string | Attributes, third?: Attributes): Element {
    if (!first) return addElement(second as string, third);
    if (typeof first !== 'string') return addElementTo(first, second as string, third);
    const isForHead = first === 'script' || first === 'style' || first === 'link' || first === 'meta';
    return addElementTo(
      (isForHead ? document.head : document.body) ?? document.documentElement,
      first,
      second as Attributes,
    );
  }

  return {
    GM_addElement: both('addElement', addElement),
    GM_addStyle: both('addStyle', (css: string) => addElement('style', { textContent: css })),
  };
}
