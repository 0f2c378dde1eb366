import { sourceSchema } from './skill/model.ts';
import * as z from './zod.ts';

const parties = z.object({ caller: sourceSchema, skill: z.string() });

/** What a prompt asks. The approval page puts it into words. */
export const questionSchema = z.discriminatedUnion('kind', [
  parties.extend({ kind: z.enum(['replace', 'remove']), owner: sourceSchema }),
  parties.extend({ kind: z.literal('download'), host: z.string() }),
  z.object({ kind: z.enum(['connect', 'cookies']), caller: sourceSchema, host: z.string() }),
  parties.extend({ kind: z.literal('run'), grants: z.array(z.string()), usesSecrets: z.boolean() }),
]);

export const answerSchema = z.enum(['once', 'always', 'deny']);

export type Question = z.infer<typeof questionSchema>;
export type Answer = z.infer<typeof answerSchema>;
