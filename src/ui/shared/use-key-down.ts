import { useEffect, useEffectEvent } from 'react';

/** Hears every key that is pressed in the page, wherever the focus is. */
export function useKeyDown(onKeyDown: (event: KeyboardEvent) => void, { capture = false } = {}): void {
  const latest = useEffectEvent(onKeyDown);
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => latest(event);
    window.addEventListener('keydown', listener, capture);
    return () => window.removeEventListener('keydown', listener, capture);
  }, [capture]);
}
