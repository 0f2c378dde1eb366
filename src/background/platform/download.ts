import type { Bytes } from '../../core/digest.ts';
import { HostError, messageOf } from '../../core/errors.ts';

const silenceMs = 30_000;

/** Sends a request that ends when `signal` says so. `pause` stops the clock, for as long as a prompt takes. */
export type Send = (signal: AbortSignal, pause: <T>(wait: Promise<T>) => Promise<T>) => Promise<Response>;

/**
 * Reads a whole file, giving up on a silent server. `countBytes` hears of each piece and may throw, so
 * that an endless file is refused early. Any failure but a HostError becomes one that starts with `subject`.
 */
export async function download(subject: string, send: Send, countBytes: (bytes: number) => void): Promise<Bytes> {
  const controller = new AbortController();
  let timer: number | undefined;
  const restartClock = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(new Error(`the server was silent for ${silenceMs / 1000} s`)), silenceMs);
  };

  try {
    restartClock();
    const response = await send(controller.signal, (wait) => {
      clearTimeout(timer);
      return wait.finally(restartClock);
    });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());

    const chunks: Bytes[] = [];
    for await (const chunk of response.body ?? []) {
      restartClock();
      countBytes(chunk.length);
      chunks.push(chunk);
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  } catch (error) {
    throw error instanceof HostError
      ? error
      : new HostError('download_failed', `${subject} could not be downloaded: ${messageOf(error)}.`);
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}
