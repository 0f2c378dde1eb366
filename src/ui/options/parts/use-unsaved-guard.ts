import { useEffect } from 'react';
import { t } from '../../shared/messages.ts';

/** Asks before unsaved work is left: by closing or reloading the tab, or by a link to anywhere but `staysAt`. */
export function useUnsavedGuard(isUnsaved: boolean, staysAt: string): void {
  useEffect(() => {
    if (!isUnsaved) return;
    const guard = new AbortController();
    window.addEventListener('beforeunload', (event) => event.preventDefault(), guard);
    navigation.addEventListener(
      'navigate',
      (event) => {
        if (!event.hashChange || event.info === 'saved' || new URL(event.destination.url).hash.startsWith(staysAt))
          return;
        if (!confirm(t('unsavedConfirm'))) event.preventDefault();
      },
      guard,
    );
    return () => guard.abort();
  }, [isUnsaved, staysAt]);
}
