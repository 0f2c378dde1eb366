import { sourceSchema } from './skill/model.ts';
import * as z from './zod.ts';

/** `through` is the skill that asks, in a run for the caller. */
const asker = z.object({ caller: sourceSchema, through: z.string().optional() });
const parties = asker.extend({ skill: z.string() });

/** What a prompt asks. The approval page puts it into words. */
export const questionSchema = z.discriminatedUnion('kind', [
  parties.extend({ kind: z.enum(['replace', 'remove']), owner: sourceSchema }),
  parties.extend({ kind: z.literal('download'), host: z.string() }),
  asker.extend({ kind: z.enum(['connect', 'cookies']), host: z.string() }),
  parties.extend({ kind: z.literal('request'), host: z.string(), hasCookies: z.boolean() }),
  parties.extend({
    kind: z.literal('run'),
    grants: z.array(z.string()),
    usesSecrets: z.boolean(),
    hosts: z.array(z.string()),
    hasCookies: z.boolean(),
  }),
]);

export const answerSchema = z.enum(['once', 'always', 'deny']);

export type Question = z.infer<typeof questionSchema>;
export type Answer = z.infer<typeof answerSchema>;
