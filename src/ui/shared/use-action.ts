import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../core/errors.ts';

export interface Action {
  /**
   * Gives whether the work succeeded while its component was still there. If it failed, `error` says why.
   * `signal` aborts when the component goes, as when its dialog is cancelled.
   */
  perform(work: (signal: AbortSignal) => Promise<unknown>): Promise<boolean>;
  isBusy: boolean;
  error: string | undefined;
}

export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const mounted = useRef(new AbortController());
  useEffect(() => () => mounted.current.abort(), []);

  async function perform(work: (signal: AbortSignal) => Promise<unknown>): Promise<boolean> {
    const { signal } = mounted.current;
    setBusy(true);
    setError(undefined);
    try {
      await work(signal);
      return !signal.aborted;
    } catch (cause) {
      setError(messageOf(cause));
      return false;
    } finally {
      setBusy(false);
    }
  }

  return { perform, isBusy, error };
}
