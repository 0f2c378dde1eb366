import { errorCodes } from './errors.ts';
import { itemKindSchema } from './item.ts';
import { logLineSchema } from './protocol/supervisor.ts';
import { sourceSchema } from './skill/model.ts';
import * as z from './zod.ts';

export const runSummarySchema = z.object({
  id: z.string(),
  caller: sourceSchema,
  /** The skill whose run made the call. */
  through: z.optional(z.string()),
  /** What the code belongs to. */
  owner: z.object({ kind: itemKindSchema, id: z.string(), name: z.string() }),
  scriptName: z.string(),
  revisionId: z.string(),
  startedAt: z.number(),
  durationMs: z.optional(z.number()),
  outcome: z.enum(['running', 'finished', ...errorCodes]),
});

/** An entry of the run log. It holds neither parameters nor the result. */
export const runRecordSchema = z.object({
  ...runSummarySchema.shape,
  lines: z.array(logLineSchema),
  error: z.optional(z.string()),
});

export type RunSummary = z.infer<typeof runSummarySchema>;
export type RunRecord = z.infer<typeof runRecordSchema>;
