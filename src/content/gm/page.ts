import { appendChild, createElement, removeChild } from '../runtime/dom-natives.ts';
import { each, keys, OwnError, push, toText } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';
import { both, type Facade } from './facade.ts';

type Attributes = Record<string, unknown>;

/** Elements and resources. */
export function pageFacade({ channel, launch }: Script): Facade {
  /** The relay fills and inserts the element, which frees it from the page's CSP. */
  function addElementTo(parent: Node, tag: string, given?: Attributes): Element {
    const attributes = given ?? {};
    const pairs: [string, string][] = [];
    each(keys(attributes), (name) => push(pairs, [name, toText(attributes[name])]));
    const element = appendChild<Element>(channel.root, createElement(tag));
    const marker = appendChild<Element>(channel.root, createElement('template'));
    channel.send({ type: 'hold-element' });
    // Whatever stayed in the root would lead a script, or the page, to the bridge.
    removeChild(channel.root, element);
    removeChild(channel.root, marker);
    appendChild(parent, marker);
    if (!channel.send({ type: 'place-element', attributes: pairs }))
      throw new OwnError(`The <${tag}> element cannot be added.`);
    return element;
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

  function resource(name: string, form: 'text' | 'url'): string | null {
    let found: string | null = null;
    each(launch.resources, (entry) => {
      if (entry.name === name) found = entry[form];
    });
    return found;
  }

  return {
    GM_addElement: both('addElement', addElement),
    GM_addStyle: both('addStyle', (css: string) => addElement('style', { textContent: css })),
    GM_getResourceText: both('getResourceText', (name: string) => resource(name, 'text')),
    GM_getResourceURL: both('getResourceUrl', (name: string) => resource(name, 'url')),
  };
}
