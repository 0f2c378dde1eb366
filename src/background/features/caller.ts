import type { LogLine } from '../../core/log.ts';
import type { Source } from '../../core/skill/model.ts';

/** One script in one document: where its events go. */
export interface Address {
  tabId: number;
  documentId: string;
  token: string;
}

/** Who is calling. Worked out from the connection and the store, never from a message. */
export interface Caller {
  source: Source;
  /** Whether it may send a request to this host without approval. */
  mayConnect(hostname: string): boolean;
  /** Aborts when the call is cancelled or the caller is gone, which ends its prompts, downloads and runs. */
  signal: AbortSignal;
  log(line: LogLine): void;
}

export interface ScriptCaller extends Caller {
  grants: ReadonlySet<string>;
  address: Address;
  pageUrl: string;
}
