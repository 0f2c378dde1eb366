import type { LogLine } from '../../core/log.ts';
import type { Source } from '../../core/skill/model.ts';

/** One script in one document: where its events go. */
export interface Address {
  tabId: number;
  documentId: string;
  token: string;
}

/** Who is calling. Worked out from the connection and the store, never from a message. */
export interface Caller extends Source {
  grants: ReadonlySet<string>;
  address: Address;
  pageUrl: string;
  /** Whether it may send a request to this host without approval. */
  mayConnect(hostname: string): boolean;
  /** Aborts when the caller is gone, which ends its prompts, downloads and runs. */
  signal: AbortSignal;
  log(line: LogLine): void;
}

/** One call, for a handler that reports progress or can be cancelled. */
export interface Exchange {
  progress(update: unknown): void;
  /** Aborts when the call is cancelled or the caller is gone. */
  signal(): AbortSignal;
}
