import { sourceSchema, toolLookSchema } from './skill/model.ts';
import * as z from './zod.ts';

/** `through` is the skill that asks, in a run for the caller. */
const asker = z.object({ caller: sourceSchema, through: z.string().optional() });
const parties = asker.extend({ skill: z.string() });

/** A tool's own words. A label that is empty has no button. */
export const toolPromptSchema = z.object({
  title: z.string(),
  message: z.string(),
  primary: z.string(),
  secondary: z.string(),
  preview: z.string(),
});

/** What a prompt asks. The approval page puts it into words. */
export const questionSchema = z.discriminatedUnion('kind', [
  parties.extend({ kind: z.enum(['replace', 'remove']), owner: sourceSchema }),
  parties.extend({
    kind: z.literal('tool'),
    /** Keeps it from merging with an equal one. */
    nonce: z.string(),
    tool: toolLookSchema.extend({ params: z.string() }),
    prompt: toolPromptSchema,
  }),
  parties.extend({
    kind: z.literal('publish'),
    revisionId: z.string(),
    /** The published revision, if there is one. */
    baseId: z.string().optional(),
    /** Whose skill it is, if not the caller's. */
    owner: sourceSchema.optional(),
  }),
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

/** A tool's primary button is `once`. */
export const answerSchema = z.enum(['once', 'always', 'secondary', 'deny']);

export type Question = z.infer<typeof questionSchema>;
export type Answer = z.infer<typeof answerSchema>;
export type ToolPrompt = z.infer<typeof toolPromptSchema>;
