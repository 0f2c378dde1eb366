import type { CallOptions } from '../api/contract.ts';
import type { WireError } from '../errors.ts';
import { cancelSchema, type Reply, requestSchema } from '../rpc/server.ts';
import * as z from '../zod.ts';
import { logLineSchema, type Program, wireErrorSchema } from './supervisor.ts';

/** Parts of the runtime that only some scripts need. Each is the text of an expression that gives its exports. */
export interface Extras {
  facades?: string;
  toolRuntime?: string;
  xmlParser?: string;
  htmlParser?: string;
}

export type ToWorker =
  | { type: 'load'; program: Program; extras: Extras }
  | { type: 'run'; args: unknown }
  | { type: 'reply'; reply: Reply }
  | { type: 'ping' };

export const fromWorkerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started') }),
  z.object({ type: z.literal('log'), line: logLineSchema }),
  z.object({ type: z.literal('call'), call: z.union([requestSchema, cancelSchema]) }),
  /** `tookMs` only steers how many Workers the script gets. */
  z.object({ type: z.literal('value'), value: z.unknown(), tookMs: z.number() }),
  z.object({ type: z.literal('error'), error: wireErrorSchema }),
  z.object({ type: z.literal('pong') }),
  /** A run has left work or damage behind, so the Worker takes no more. */
  z.object({ type: z.literal('spoiled') }),
]);

export type FromWorker = z.infer<typeof fromWorkerSchema>;

/** The way from a Worker to the gate. */
export interface Host {
  call(name: string, input: unknown, options?: CallOptions): Promise<unknown>;
  /** The facades are bundled apart, and so know another HostError than the one that `call` rejects with. */
  toWire(error: unknown): WireError;
  onEvent(listener: (event: unknown) => void): void;
}

/** The granted APIs of a script, which content/skill-scope.ts makes from the facades that userscripts have. */
export interface SkillScope {
  globals: Record<string, unknown>;
  /** Before each run. */
  prepare(): Promise<void>;
  /** Resolves once the calls that a script cannot await, such as `GM_setValue`, have ended. */
  flush(): Promise<void>;
}

export type CreateSkillScope = (host: Host, program: Pick<Program, 'grants' | 'info'>) => SkillScope;
