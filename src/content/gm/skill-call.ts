import { addListener, invoke, ownCopy, put, removeListener } from '../runtime/natives.ts';
import { promise } from '../runtime/promise.ts';
import type { ScriptLink } from '../runtime/script.ts';
import { type ScriptError, toError } from '../runtime/script-error.ts';

interface CallOptions {
  signal: AbortSignal;
  onProgress: unknown;
  revision: string;
}

/** `CAT.agent.skills.call`, whose options hold what cannot be sent. */
export function skillCall({ call }: ScriptLink): (...args: never[]) => Promise<unknown> {
  return (skillName: string, scriptName: string, params?: Record<string, unknown> | null, options?: CallOptions) =>
    promise((resolve, reject) => {
      const { signal, onProgress, revision } = ownCopy(options);
      // The answer to a cancel is awaited, as it carries the last word of a tool.
      const onAbort = (): void => cancel(true);
      const fail = (error: ScriptError): void => {
        if (signal?.aborted) put(error, 'name', 'AbortError');
        reject(error);
      };
      const ending =
        <T>(settle: (outcome: T) => void) =>
        (outcome: T): void => {
          if (signal) removeListener(signal, 'abort', onAbort);
          settle(outcome);
        };

      if (signal?.aborted) return fail(toError({ code: 'cancelled', message: 'The call was cancelled.' }));
      if (signal) addListener(signal, 'abort', onAbort);
      const cancel = call(
        'skills.call',
        { skillName, scriptName, params: params ?? undefined, revision: revision ?? undefined },
        { onValue: ending(resolve), onError: ending(fail), onProgress: (progress) => invoke(onProgress, progress) },
      );
    });
}
