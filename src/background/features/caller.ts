import type { LogLine } from '../../core/log.ts';
import type { Source } from '../../core/skill/model.ts';
import type { LoadedSkill } from './skills/catalogue.ts';
import type { ToolRun } from './tools/tool-run.ts';

/** One script in one document, or one run: where its events go. */
export interface Address {
  tabId: number;
  documentId: string;
  token: string;
}

/** Who is calling. Worked out from the connection and the store, never from a message. */
export interface Caller {
  /** For a run, the root caller that started it, for whom its approvals are kept. */
  source: Source;
  /** Set where the calls come from a run. */
  run?: RunOrigin;
  /** Whether it may send a request to this host without approval. */
  mayConnect(hostname: string): boolean;
  /** Set where only some skills exist for it. */
  maySee?(skillId: string): Promise<boolean>;
  /** Aborts when the call is cancelled or the caller is gone, which ends its prompts, downloads and runs. */
  signal: AbortSignal;
  log(line: LogLine): void;
  /** Tells of this call while it is open. */
  progress(update: unknown): void;
}

export interface ScriptCaller extends Caller {
  grants: ReadonlySet<string>;
  address: Address;
  /** Aborts when the caller is gone, which ends what outlasts a call. */
  lifetime: AbortSignal;
  pageUrl: string;
}

/** What is the same in all of its calls. */
export type StandingCaller = Omit<ScriptCaller, 'signal' | 'progress'>;

export interface RunOrigin {
  loaded: LoadedSkill;
  /** Its requests can carry the user's cookies. */
  hasCookies: boolean;
  tool?: ToolRun;
  /** How many runs are above it. */
  depth: number;
  /** What the user has said to this run and to those above and below it. */
  answers: { allowed: Set<string>; refusal: AbortController };
  /** Stops its clock, and those of the runs above it, until the answer has come. */
  whileAsking<T>(answer: Promise<T>): Promise<T>;
}
