import * as z from '../zod.ts';
import { logLineSchema, type Program, wireErrorSchema } from './supervisor.ts';

export type ToWorker = { type: 'load'; program: Program } | { type: 'run'; args: unknown } | { type: 'ping' };

export const fromWorkerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started') }),
  z.object({ type: z.literal('log'), line: logLineSchema }),
  z.object({ type: z.literal('value'), value: z.unknown() }),
  z.object({ type: z.literal('error'), error: wireErrorSchema }),
  z.object({ type: z.literal('pong') }),
  /** A run has left work or damage behind, so the Worker takes no more. */
  z.object({ type: z.literal('spoiled') }),
]);

export type FromWorker = z.infer<typeof fromWorkerSchema>;
