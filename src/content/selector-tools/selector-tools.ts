import type { Rectangle, SelectorTools } from '../../core/protocol/selector-tools.ts';
import { find } from './find.ts';
import { aim, click, commitText, fill, selectText } from './input.ts';
import { readWatch, waitFor, watch } from './observe.ts';

/** The part of `CAT.agent.dom` that needs the document. It is sent with each call, to a world that the page cannot see. */

const scrollShare = 0.8;
const bottomSlackPx = 10;

export const tools: SelectorTools = {
  aim,
  click,
  selectText,
  commitText,
  fill,
  waitFor,
  watch,
  readWatch,

  read(selector, removeTags, maxLength): ReturnType<SelectorTools['read']> {
    const page = { title: document.title, url: location.href };
    const root = selector === null ? document.documentElement : document.querySelector(selector);
    if (!root) {
      const error = Object.assign(document.createElement('error'), { textContent: `Element not found: ${selector}` });
      return { ...page, html: error.outerHTML };
    }
    // In a document without a window, copies load no images and run no constructors.
    const copy = document.implementation.createHTMLDocument().importNode(root, true);
    for (const tag of removeTags) for (const element of copy.querySelectorAll(tag)) element.remove();
    const html = copy.outerHTML;
    if (html.length <= maxLength) return { ...page, html };
    return { ...page, html: html.slice(0, maxLength).toWellFormed(), truncated: true, totalLength: html.length };
  },

  measure(selector): Rectangle {
    const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
    if (selector === null) return { x: 0, y: 0, width: scrollWidth, height: scrollHeight };
    const element = find(selector);
    element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = element.getBoundingClientRect();
    if (width === 0 || height === 0) throw new Error(`Element not visible: ${selector}`);
    return { x: x + scrollX, y: y + scrollY, width, height };
  },

  scroll(direction, selector): ReturnType<SelectorTools['scroll']> {
    const box = selector === null ? (document.scrollingElement ?? document.documentElement) : find(selector);
    const step = box.clientHeight * scrollShare;
    const top = { up: box.scrollTop - step, down: box.scrollTop + step, top: 0, bottom: box.scrollHeight }[direction];
    box.scrollTo({ top, behavior: 'instant' });
    const { scrollTop, scrollHeight, clientHeight } = box;
    return {
      scrollTop,
      scrollHeight,
      clientHeight,
      atBottom: scrollTop + clientHeight >= scrollHeight - bottomSlackPx,
    };
  },
};
