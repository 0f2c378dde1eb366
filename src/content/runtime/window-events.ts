import {
  addListener,
  apply,
  createElement,
  dispatch,
  each,
  pageWindow,
  put,
  removeListener,
  startTimer,
} from './natives.ts';
import type { Script } from './script.ts';

type Listen = (type: string, listener: unknown, options?: unknown) => void;

export interface WindowEvents {
  add: Listen;
  remove: Listen;
  hasUrlChange: boolean;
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
export function createWindowEvents(script: Script): WindowEvents {
  const missed = { DOMContentLoaded: passed.DOMContentLoaded, load: passed.load };
  const privateTarget = createElement('div');
  let hasUrlChange = false;
  let isStarting = true;
  each(script.launch.grants, (grant) => {
    hasUrlChange ||= grant === 'window.onurlchange';
  });

  const isMissed = (type: string): boolean =>
    isStarting && (type === 'load' || type === 'DOMContentLoaded') && missed[type];
  const targetOf = (type: string): object =>
    (type === 'urlchange' && hasUrlChange) || isMissed(type) ? privateTarget : pageWindow;

  if (missed.DOMContentLoaded) {
    const replay = (): void => {
      isStarting = false;
      dispatch(privateTarget, new Event('DOMContentLoaded'));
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
    add: (type, listener, options) => addListener(targetOf(type), type, listener, options),
    remove: (type, listener, options) => removeListener(targetOf(type), type, listener, options),
  };
}
