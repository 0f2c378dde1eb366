import { limits } from '../../core/limits.ts';
import { excerpt } from '../../core/lines.ts';
import type { LogLine } from '../../core/log.ts';

export interface Reporter {
  report(message: unknown, id?: unknown): void;
  open(): void;
  /** Sends what is still held. */
  close(): void;
}

const gapMs = 1000 / limits.reportsPerSecond;
const maxHeld = 10;

// Ours must not count as work that the script has left behind.
const { setTimeout, clearTimeout } = self;

/** Sends reports at once, until they flood. Then only the latest of each id waits for its turn. */
export function createReporter(write: (line: LogLine) => void): Reporter {
  const held = new Map<string | undefined, LogLine>();
  let isOpen = false;
  /** When the reports so far would have been sent at the steady rate. */
  let dueAt = 0;
  let timer: number | undefined;

  function send(): void {
    for (const [id, line] of held) {
      const now = performance.now();
      if (dueAt - now > limits.reportBurst * gapMs) {
        timer ??= setTimeout(resume, gapMs);
        return;
      }
      dueAt = Math.max(dueAt, now) + gapMs;
      held.delete(id);
      write(line);
    }
  }

  function resume(): void {
    timer = undefined;
    send();
  }

  return {
    report(message, givenId): void {
      if (!isOpen) return;
      const id = givenId == null ? undefined : excerpt(String(givenId), 200);
      if (!held.has(id) && held.size === maxHeld) held.delete(held.keys().next().value);
      held.set(id, { level: 'progress', text: excerpt(String(message), limits.logLineLength), id });
      send();
    },
    open(): void {
      isOpen = true;
      dueAt = 0;
    },
    close(): void {
      isOpen = false;
      clearTimeout(timer);
      timer = undefined;
      for (const line of held.values()) write(line);
      held.clear();
    },
  };
}
