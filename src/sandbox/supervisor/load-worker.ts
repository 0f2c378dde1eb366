import type { Program } from '../../core/protocol/supervisor.ts';
import type { ToWorker } from '../../core/protocol/worker.ts';
import { extrasFor } from './extras.ts';
import { takeFreshWorker } from './spare-worker.ts';

export function loadWorker(program: Program): Worker {
  const worker = takeFreshWorker();
  worker.postMessage({ type: 'load', program, extras: extrasFor(program) } satisfies ToWorker);
  return worker;
}
