import runtime from 'bundle:sandbox/worker/runtime';
import { asDataUrl, withSourceName } from '../../core/source-text.ts';

// A blob: Worker would have no crypto.subtle.
const runtimeUrl = asDataUrl(withSourceName(runtime, 'skillmonkey-runtime'));

/** Starting a Worker competes for the processor with the run that took the last one. */
const refillDelayMs = 50;

let spare: Worker | undefined = new Worker(runtimeUrl);

/** A Worker that has run nothing yet. One is kept ready, so that a first call does not wait for its start. */
export function takeFreshWorker(): Worker {
  const worker = spare ?? new Worker(runtimeUrl);
  spare = undefined;
  setTimeout(() => {
    spare ??= new Worker(runtimeUrl);
  }, refillDelayMs);
  return worker;
}
