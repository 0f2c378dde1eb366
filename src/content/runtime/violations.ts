import { addListener, each, execute, now, pageWindow, push } from './natives.ts';
import type { Script } from './script.ts';

/** A script that dies this soon has not done its job. */
const earlyMs = 5000;

const ofPolicy = /Content Security Policy|Trusted ?(HTML|Script|Type)|Policy ".*" disallowed/i;
/** The first frame that is neither a built-in nor the runtime's. */
const thrower = /^ +at (?:.* )?(?!\(?(?:<anonymous>|chrome-extension:))(\S+):\d+:\d+\)?$/m;

const running: { script: Script; startedAt: number; hasFailed: boolean }[] = [];

/** Tells the relay of the first uncaught error that the page's CSP or Trusted Types cause in the script's own code. */
export function watchViolations(script: Script): void {
  push(running, { script, startedAt: now(), hasFailed: false });
}

/** To be called before the page's first script, whose listeners could stop the events. */
export function listenForViolations(): void {
  addListener(pageWindow, 'error', (event: ErrorEvent) => event.isTrusted && hear(() => event.error), true);
  addListener(
    pageWindow,
    'unhandledrejection',
    (event: PromiseRejectionEvent) => event.isTrusted && hear(() => event.reason),
    true,
  );
}

function hear(readThrown: () => Error): void {
  try {
    const thrown = readThrown();
    const { message } = thrown;
    if (typeof message !== 'string' || !execute(ofPolicy, message)) return;
    const file = execute<string[] | null>(thrower, thrown.stack)?.[1];
    each(running, (entry) => {
      const { channel, launch } = entry.script;
      if (entry.hasFailed || (file !== launch.sourceName && file !== `(${launch.sourceName}`)) return;
      entry.hasFailed = true;
      const isEarly = now() - entry.startedAt < earlyMs;
      channel.send({ type: 'violation', token: launch.announcement.token, message, isEarly });
    });
  } catch {
    // Anything can be thrown, and the page's own errors are none of our business.
  }
}
