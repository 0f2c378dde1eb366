import type { WriteValues } from './value-writer.ts';

/** An older write has reached the registration by itself. */
const recentMs = 300;
const longestHoldMs = 1000;

/**
 * A script often stores a setting and calls `location.reload()`. At `document-start` it could then read the old
 * value, and even store that again. So such a reload waits until the next load will see the write.
 */
export function holdingReloads(write: WriteValues, startsEarly: (token: string) => boolean): WriteValues {
  const writtenAt = new Map<string, number>();
  let held: NavigateEvent | undefined;
  let isReloading = false;

  async function onNavigate(event: NavigateEvent): Promise<void> {
    if (!event.isTrusted) return;
    // The page has chosen to go elsewhere after all.
    if (event.navigationType !== 'reload' && !event.destination.sameDocument) held = undefined;
    if (event.navigationType !== 'reload' || isReloading || event.defaultPrevented) return;
    const tokens = [...writtenAt].flatMap(([token, time]) => (performance.now() - time < recentMs ? token : []));
    if (tokens.length === 0 || !event.cancelable) return;

    event.preventDefault();
    if (held) return;
    held = event;
    // The end of a loop of writes is sent once the script's code has ended.
    await scheduler.yield();
    const seen = Promise.allSettled(tokens.map((token) => write(token, { changes: [], isAwaited: true })));
    await Promise.race([seen, new Promise((resolve) => setTimeout(resolve, longestHoldMs))]);
    if (held !== event) return;
    held = undefined;
    isReloading = true;
    location.reload();
    isReloading = false;
  }

  return (token, input) => {
    if (startsEarly(token)) {
      if (writtenAt.size === 0) navigation.addEventListener('navigate', onNavigate);
      writtenAt.set(token, performance.now());
    }
    return write(token, input);
  };
}
