import { useEffect, useRef, useState } from 'react';
import { HostError, messageOf } from '../../../core/errors.ts';
import type { LogLine } from '../../../core/log.ts';
import { call } from '../../shared/background.ts';

type Outcome =
  | { state: 'running' }
  | { state: 'finished'; value: unknown; durationMs: number }
  | { state: 'stopped' }
  | { state: 'failed'; error: string };

export interface Request {
  id: string;
  revisionId: string;
  scriptName: string;
  params: Record<string, unknown>;
}

export interface Run {
  /** `revisionId` is missing while a draft is being saved, or if it could not be. */
  last: (Outcome & { revisionId?: string }) | undefined;
  lines: LogLine[];
  start(prepare: () => Promise<Request>): Promise<void>;
  stop(): void;
}

/** One run at a time, which ends when the panel goes. */
export function useRun(): Run {
  const [last, setLast] = useState<Run['last']>();
  const [lines, setLines] = useState<LogLine[]>([]);
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  async function start(prepare: () => Promise<Request>): Promise<void> {
    current.current = new AbortController();
    const { signal } = current.current;
    let request: Request | undefined;
    setLines([]);
    setLast({ state: 'running' });
    try {
      request = await prepare();
      signal.throwIfAborted();
      const began = performance.now();
      const onProgress = (line: unknown): void => setLines((before) => [...before, line as LogLine]);
      const value = await call('runs.start', request, { signal, onProgress });
      setLast({ state: 'finished', value, durationMs: performance.now() - began });
    } catch (error) {
      const code = error instanceof HostError ? error.code : undefined;
      const text = code === 'script_error' ? ((error as Error).stack ?? '') : messageOf(error);
      const isStopped = signal.aborted || code === 'cancelled';
      setLast(isStopped ? { state: 'stopped' } : { state: 'failed', error: text, revisionId: request?.revisionId });
    }
  }

  return { last, lines, start, stop: () => current.current?.abort() };
}
