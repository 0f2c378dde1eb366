import { untilAborted } from '../abortable.ts';
import type { Downloaded } from './download.ts';

/**
 * The request that tells an install link from a web page is also the file's download, as some sites allow only two a minute.
 * It waits here for the review. It is handed over once, so a reload asks the server again.
 */
interface Started {
  file: Promise<Downloaded>;
  stop(): void;
}

const keptMs = 30_000;
const waiting = new Map<string, Started & { timer: number }>();

/** What came with a private window's cookies is for no other. */
const keyOf = (url: string, privateStoreId = ''): string => `${privateStoreId} ${URL.parse('', url)?.href}`;

function remove(key: string): Started | undefined {
  const started = waiting.get(key);
  waiting.delete(key);
  clearTimeout(started?.timer);
  return started;
}

export function keepStarted(url: string, privateStoreId: string | undefined, started: Started): void {
  const key = keyOf(url, privateStoreId);
  const drop = (): void => remove(key)?.stop();
  drop();
  waiting.set(key, { ...started, timer: setTimeout(drop, keptMs) });
}

export function takeStarted(
  url: string,
  privateStoreId: string | undefined,
  signal = new AbortController().signal,
): Promise<Downloaded> | undefined {
  const started = remove(keyOf(url, privateStoreId));
  return started && untilAborted(started.file, signal).finally(started.stop);
}
