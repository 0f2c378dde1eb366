import { type Dispatch, type SetStateAction, useEffect, useState } from 'react';
import { t } from '../../shared/messages.ts';

const kept = new Map<string, unknown>();

/** Asks before unsaved work is left: by closing or reloading the tab, or by a link to anywhere but `staysAt`. */
export function useUnsavedGuard(isUnsaved: boolean, staysAt: string, work?: unknown): void {
  useEffect(() => {
    kept.delete(staysAt);
    if (!isUnsaved) return;
    const guard = new AbortController();
    window.addEventListener('beforeunload', (event) => event.preventDefault(), guard);
    navigation.addEventListener(
      'navigate',
      (event) => {
        if (!event.hashChange || event.info === 'saved' || new URL(event.destination.url).hash.startsWith(staysAt))
          return;
        // The browser lets a page refuse Back only once between two clicks.
        if (!event.cancelable) kept.set(staysAt, work);
        else if (!confirm(t('unsavedConfirm'))) event.preventDefault();
      },
      guard,
    );
    return () => guard.abort();
  }, [isUnsaved, staysAt, work]);
}

/** State that starts as the work which the guard of `staysAt` could not hold on to, if there is any. */
export function useKeptWork<Work>(staysAt: string): [Work | undefined, Dispatch<SetStateAction<Work | undefined>>] {
  return useState(() => kept.get(staysAt) as Work | undefined);
}
