import type { AddedNode, DomOutput } from '../../core/api/dom-apis.ts';
import { isVisible, textOf } from './find.ts';

const maxAddedNodes = 50;

export function waitFor(selector: string, timeoutMs: number): Promise<DomOutput<'waitFor'>> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(look);
    const timer = setTimeout(() => finish({ found: false }), timeoutMs);

    function finish(outcome: DomOutput<'waitFor'>): void {
      observer.disconnect();
      clearTimeout(timer);
      resolve(outcome);
    }

    function look(): boolean {
      const found = document.querySelector(selector);
      if (!found) return false;
      const facts = { tag: found.localName, text: textOf(found, 100), visible: isVisible(found) };
      finish({ found: true, element: { selector, ...facts, ...attributesOf(found, 'role', 'type') } });
      return true;
    }

    if (!look()) observer.observe(document, { subtree: true, childList: true, attributes: true });
  });
}

/** On the global of our world, as this code is evaluated anew for each call. */
function watches(): Map<string, { observer: MutationObserver; nodes: AddedNode[] }> {
  const world = globalThis as { [key: symbol]: ReturnType<typeof watches> | undefined };
  const key = Symbol.for('watches');
  world[key] ??= new Map();
  return world[key];
}

export function watch(monitorId: string): void {
  if (watches().has(monitorId)) return;
  const nodes: AddedNode[] = [];
  const observer = new MutationObserver((records) => {
    for (const node of records.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (nodes.length === maxAddedNodes) return observer.disconnect();
      if (!(node instanceof Element) || !node.checkVisibility()) continue;
      const text = textOf(node, 300);
      if (text) nodes.push({ tag: node.localName, text, ...attributesOf(node, 'id', 'class', 'role') });
    }
  });
  observer.observe(document, { subtree: true, childList: true });
  watches().set(monitorId, { observer, nodes });
}

export function readWatch(monitorId: string, stops: boolean): AddedNode[] {
  const { observer, nodes = [] } = watches().get(monitorId) ?? {};
  if (stops && watches().delete(monitorId)) observer?.disconnect();
  return nodes;
}

function attributesOf(element: Element, ...names: string[]): Record<string, string | undefined> {
  return Object.fromEntries(names.map((name) => [name, element.getAttribute(name) || undefined]));
}
