import type { LogLine } from '../../core/log.ts';
import type { Source } from '../../core/skill/model.ts';

/** Who is calling. Worked out from the connection and the store, never from a message. */
export interface Caller extends Source {
  grants: ReadonlySet<string>;
  /** Whether it may send a request to this host without approval. */
  mayConnect(hostname: string): boolean;
  /** Aborts when the caller is gone, which ends its prompts, downloads and runs. */
  signal: AbortSignal;
  log(line: LogLine): void;
}
