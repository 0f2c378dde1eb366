import { signals } from '../core/protocol/driver.ts';

/** In the page's world for the time of one step. It tells the driver what only this world can see. */

/** A longer timer is no answer to the step, but for instance hides a message again. */
const longestMs = 1500;
const longestChain = 3;

const end = new AbortController();
const { signal } = end;
const pending = new Set<unknown>();
/** How many timers lie between the step and the code that runs now. */
let depth = 0;

function hook<Name extends 'setTimeout' | 'clearTimeout' | 'alert' | 'confirm' | 'prompt'>(
  name: Name,
  instead: (args: unknown[], native: (...args: unknown[]) => unknown) => unknown,
): void {
  const original = window[name];
  const native = (...args: unknown[]): unknown => Reflect.apply(original, window, args);
  const proxy = new Proxy(original, {
    apply: (_, __, args) => (signal.aborted ? native(...args) : instead(args, native)),
  });
  window[name] = proxy;
  signal.addEventListener('abort', () => window[name] === proxy && Object.assign(window, { [name]: original }));
}

hook('setTimeout', ([callback, delay, ...rest], native) => {
  // A timer that is set outside any event is one of the page's own loops.
  const isCaused = depth > 0 ? depth < longestChain : window.event !== undefined;
  if (!isCaused || typeof callback !== 'function' || Number(delay) > longestMs) return native(callback, delay, ...rest);
  const ownDepth = depth + 1;
  const id = native(() => {
    pending.delete(id);
    depth = ownDepth;
    try {
      Reflect.apply(callback, window, rest);
    } finally {
      // After what awaited the timer.
      queueMicrotask(() => {
        depth = 0;
      });
    }
  }, delay);
  pending.add(id);
  return id;
});

hook('clearTimeout', ([id], native) => {
  pending.delete(id);
  return native(id);
});

for (const type of ['alert', 'confirm', 'prompt'] as const) {
  hook(type, (args, native) => {
    const [message = '', suggestion = ''] = args;
    let reply: { accepts: boolean; answer?: string } | undefined;
    const onReply = (event: Event): void => {
      reply = (event as CustomEvent).detail;
    };
    addEventListener(signals.dialogReply, onReply);
    dispatchEvent(new CustomEvent(signals.dialog, { detail: { type, message: String(message) } }));
    removeEventListener(signals.dialogReply, onReply);
    if (!reply) return native(...args);
    return { alert: undefined, confirm: reply.accepts, prompt: reply.accepts ? (reply.answer ?? suggestion) : null }[
      type
    ];
  });
}

addEventListener(signals.hasTimers, (event) => pending.size > 0 && event.preventDefault(), { signal });
addEventListener(signals.end, () => end.abort(), { signal });
