export interface Leftovers {
  /** A run begins. */
  open(): void;
  /** A run has ended: cancels its timers, and lets no new one start. */
  close(): void;
  /** Whether every run has finished all that it began. Once false, it stays so. */
  isClean(): boolean;
}

type Method = (this: unknown, ...args: unknown[]) => unknown;

declare const scheduler: object;

export const bodyMethods = ['text', 'json', 'arrayBuffer', 'bytes', 'blob', 'formData'] as const;

/**
 * Notices work that outlives its run. That work could throw or spin in the next run, and a library whose
 * timer was cancelled waits for it for ever, so such a Worker is not used again. A loop that blocks needs
 * no noticing: its Worker stops answering.
 */
export function watchLeftovers(): Leftovers {
  const { clearTimeout } = self;
  const { apply } = Reflect;
  const { then } = Promise.prototype;
  // Not a Set, whose methods the script can replace.
  const timers: Record<number, true> = Object.create(null);
  let isRunning = false;
  let isClean = true;
  let unsettled = 0;

  function wrap(
    holder: object,
    names: readonly string[],
    call: (native: () => unknown, self: unknown, args: unknown[]) => unknown,
  ): void {
    const methods = holder as Record<string, Method>;
    for (const name of names) {
      const native = methods[name];
      if (typeof native !== 'function') continue;
      methods[name] = function (...args): unknown {
        isClean &&= isRunning;
        return call(() => apply(native, this ?? self, args), this, args);
      };
    }
  }

  const settle = (): void => void unsettled--;
  const promiseSources: [object, readonly string[]][] = [
    [Blob.prototype, bodyMethods],
    [Response.prototype, bodyMethods],
    [SubtleCrypto.prototype, Object.keys(SubtleCrypto.prototype)],
    [Object.getPrototypeOf(scheduler), ['postTask', 'yield']],
    [ReadableStreamDefaultReader.prototype, ['read']],
    [ReadableStream.prototype, ['pipeTo']],
    [OffscreenCanvas.prototype, ['convertToBlob']],
    [WebAssembly, ['compile', 'instantiate']],
    [self, ['createImageBitmap']],
  ];
  for (const [holder, names] of promiseSources) {
    wrap(holder, names, (native) => {
      const promise = native();
      unsettled++;
      apply(then, promise, [settle, settle]);
      return promise;
    });
  }

  wrap(
    FileReader.prototype,
    ['readAsText', 'readAsArrayBuffer', 'readAsDataURL', 'readAsBinaryString'],
    (native, reader) => {
      native();
      unsettled++;
      // Before the script's own `onload`, which may be what ends the run.
      const done = new AbortController();
      for (const type of ['load', 'error', 'abort'])
        (reader as FileReader).addEventListener(type, () => done.abort(), { capture: true, signal: done.signal });
      done.signal.onabort = settle;
    },
  );
  for (const holder of [MessagePort.prototype, BroadcastChannel.prototype])
    wrap(holder, ['postMessage'], (native) => native());

  for (const name of ['setTimeout', 'setInterval']) {
    wrap(self, [name], (native, _, args) => {
      if (!isRunning) return 0;
      const [callback] = args;
      args[0] = (...passed: unknown[]) => {
        if (name === 'setTimeout') delete timers[id];
        apply(typeof callback === 'function' ? callback : Function(String(callback)), self, passed);
      };
      const id = native() as number;
      timers[id] = true;
      return id;
    });
  }
  self.clearTimeout = self.clearInterval = (id) => {
    delete timers[id as number];
    clearTimeout(id);
  };

  return {
    open(): void {
      isRunning = true;
    },
    close(): void {
      isRunning = false;
      isClean &&= unsettled === 0;
      for (const id in timers) {
        isClean = false;
        clearTimeout(+id);
      }
    },
    isClean: () => isClean,
  };
}
