export interface Leftovers {
  /** A run begins. */
  open(): void;
  /** A run has ended: cancels its timers, and lets no new one start. */
  close(): void;
  /** Whether nothing has stirred since this was last asked. */
  isQuiet(): boolean;
}

/**
 * Keeps a finished run's code from going on. A loop that blocks is caught by its silence; this
 * catches one that yields, and so lets the Worker answer pings.
 */
export function watchLeftovers(): Leftovers {
  const { clearTimeout } = self;
  const { defineProperty } = Object;
  const { apply } = Reflect;
  const promiseConstructor = { value: Promise, writable: true, configurable: true };
  let state: 'running' | 'ended' | 'watched' = 'ended';
  let hasStirred = false;
  // Timer ids count up, so two numbers stand for all of a run's timers.
  let clearedUpTo = 0;
  let lastTimer = 0;

  for (const name of ['setTimeout', 'setInterval'] as const) {
    const startTimer = self[name];
    self[name] = (...args: Parameters<typeof startTimer>) => {
      hasStirred = true;
      if (state !== 'running') return 0;
      lastTimer = apply(startTimer, self, args);
      return lastTimer;
    };
  }

  const eventSources: [object, string][] = [
    [MessagePort.prototype, 'postMessage'],
    [BroadcastChannel.prototype, 'postMessage'],
    [EventTarget.prototype, 'addEventListener'],
  ];
  for (const [prototype, name] of eventSources) {
    const methods = prototype as Record<string, (...args: unknown[]) => unknown>;
    const method = methods[name] as (...args: unknown[]) => unknown;
    methods[name] = function (this: unknown, ...args: unknown[]): unknown {
      hasStirred = true;
      return apply(method, this, args);
    };
  }

  return {
    open(): void {
      if (state === 'watched') defineProperty(promiseConstructor.value.prototype, 'constructor', promiseConstructor);
      state = 'running';
    },
    close(): void {
      state = 'ended';
      while (clearedUpTo < lastTimer) clearTimeout(++clearedUpTo);
    },
    isQuiet(): boolean {
      if (state === 'watched') return !hasStirred;
      state = 'watched';
      hasStirred = false;
      // Every `await` of a promise and every `then` reads this, whichever API the promise came from.
      defineProperty(promiseConstructor.value.prototype, 'constructor', {
        configurable: true,
        get(): unknown {
          hasStirred = true;
          return promiseConstructor.value;
        },
      });
      return true;
    },
  };
}
