import { useEffect, useRef, useState } from 'react';
import type { CallOptions } from '../../../core/api/contract.ts';
import { HostError, messageOf } from '../../../core/errors.ts';
import { type LogLine, withLine } from '../../../core/log.ts';
import type { Diff } from '../../../core/protocol/tool.ts';

type Outcome =
  | { state: 'running' }
  | { state: 'finished'; value: unknown; durationMs: number }
  | { state: 'stopped' | 'failed'; error: string };

type RunOptions = CallOptions<LogLine | Diff>;

export interface Run {
  last: Outcome | undefined;
  lines: LogLine[];
  /** What a tool has last asked the editor to show. */
  diff: Diff | undefined;
  start(work: (options: RunOptions) => Promise<unknown>): Promise<void>;
  stop(): void;
}

/** One run at a time, which ends when its panel goes. */
export function useRun(): Run {
  const [last, setLast] = useState<Outcome>();
  const [lines, setLines] = useState<LogLine[]>([]);
  const [diff, setDiff] = useState<Diff>();
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  function onProgress(update: LogLine | Diff): void {
    if ('path' in update) setDiff(update);
    else setLines((before) => withLine([...before], update));
  }

  async function start(work: (options: RunOptions) => Promise<unknown>): Promise<void> {
    current.current = new AbortController();
    const { signal } = current.current;
    const began = performance.now();
    setLines([]);
    setDiff(undefined);
    setLast({ state: 'running' });
    try {
      const value = await work({ signal, onProgress });
      setLast({ state: 'finished', value, durationMs: performance.now() - began });
    } catch (error) {
      const code = error instanceof HostError ? error.code : undefined;
      const text = code === 'script_error' ? ((error as Error).stack ?? '') : messageOf(error);
      setLast({ state: code === 'cancelled' ? 'stopped' : 'failed', error: text });
    }
  }

  return { last, lines, diff, start, stop: () => current.current?.abort() };
}
