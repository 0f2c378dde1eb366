import { createElement } from './dom-natives.ts';
import {
  addListener,
  apply,
  bare,
  defineProperty,
  deleteProperty,
  dispatch,
  hasOwn,
  pageWindow,
  put,
  removeListener,
  SafeWeakMap,
  startTimer,
  weakGet,
  weakSet,
} from './natives.ts';
import type { Script } from './script.ts';

type Listen = (type: string, listener: unknown, options?: unknown) => void;

export interface WindowEvents {
  add: Listen;
  remove: Listen;
  hasUrlChange: boolean;
  /** Runs the script's first steps, and then gives it the load events that it asked for too late. */
  start(run: () => void): void;
}

const passed = { DOMContentLoaded: false, load: false };
addListener(pageWindow, 'DOMContentLoaded', ({ isTrusted }: Event) => {
  passed.DOMContentLoaded ||= isTrusted;
});
addListener(pageWindow, 'load', ({ isTrusted }: Event) => {
  passed.load ||= isTrusted;
});

/**
 * The listeners of a script's own `window`. It gets `urlchange` in private, and the load events that were
 * over before it could start, since a script that waited for its values has not chosen to be late.
 */
export function createWindowEvents(script: Script, ownWindow: object): WindowEvents {
  const missed = { DOMContentLoaded: passed.DOMContentLoaded, load: passed.load };
  const privateTarget = createElement('div');
  const wrappers = new SafeWeakMap();
  const hasUrlChange = script.launch.announcement.hearsUrlChanges;
  let isStarting = true;

  const isMissed = (type: string): boolean =>
    isStarting && (type === 'load' || type === 'DOMContentLoaded') && missed[type];
  const targetOf = (type: string): object =>
    (type === 'urlchange' && hasUrlChange) || isMissed(type) ? privateTarget : pageWindow;

  /** Lets `event.source === window` hold. The setImmediate of JSZip and others waits for ever otherwise. */
  function seeingOwnSource(type: string, listener: unknown): unknown {
    if (type !== 'message' || typeof listener !== 'function') return listener;
    const wrapper = (event: MessageEvent): void => {
      // A script that knows of `unsafeWindow` may compare with that instead.
      const { source, data } = event;
      const isSwapped =
        source === pageWindow &&
        (!script.launch.knowsPageWindow || (typeof data === 'string' && data.startsWith('setImmediate$')));
      if (isSwapped) defineProperty(event, 'source', bare({ value: ownWindow, configurable: true }));
      try {
        apply(listener, ownWindow, [event]);
      } finally {
        deleteProperty(event, 'source');
      }
    };
    if (!weakGet(wrappers, listener)) weakSet(wrappers, listener, wrapper);
    return weakGet(wrappers, listener);
  }

  function start(run: () => void): void {
    if (!missed.DOMContentLoaded) {
      run();
      return;
    }
    const addToDocument: Listen = (type, listener, options) =>
      addListener(type === 'DOMContentLoaded' ? privateTarget : document, type, listener, options);
    // For these first steps only, and not over a page's own replacement.
    const isFree = !hasOwn(document, 'addEventListener');
    if (isFree) put(document, 'addEventListener', addToDocument);
    run();
    if (isFree && document.addEventListener === addToDocument) deleteProperty(document, 'addEventListener');

    const replay = (): void => {
      dispatch(privateTarget, new Event('DOMContentLoaded'));
      isStarting = false;
      dispatch(privateTarget, new Event('load'));
    };
    apply(startTimer, pageWindow, [replay]);
  }

  script.on('url-change', ({ url }) => {
    if (!hasUrlChange) return;
    const event = new Event('urlchange');
    put(event, 'url', url);
    dispatch(privateTarget, event);
  });

  return {
    hasUrlChange,
    start,
    add: (type, listener, options) => addListener(targetOf(type), type, seeingOwnSource(type, listener), options),
    remove: (type, listener, options) => removeListener(targetOf(type), type, seeingOwnSource(type, listener), options),
  };
}
