import { useState } from 'react';
import { messageOf } from '../../core/errors.ts';

export interface Action {
  /** Gives whether the work succeeded. If not, `error` says why. */
  perform(work: () => Promise<unknown>): Promise<boolean>;
  isBusy: boolean;
  error: string | undefined;
}

export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function perform(work: () => Promise<unknown>): Promise<boolean> {
    setBusy(true);
    setError(undefined);
    try {
      await work();
      return true;
    } catch (cause) {
      setError(messageOf(cause));
      return false;
    } finally {
      setBusy(false);
    }
  }

  return { perform, isBusy, error };
}
