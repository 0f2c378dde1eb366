import * as z from '../zod.ts';
import type { UrlRule } from './url-rules.ts';

export const userscriptAddress = '^https?://[^/?#]+/[^?#]*\\.user\\.js([?#].*)?$';

export const runAtValues = ['document-start', 'document-body', 'document-end', 'document-idle'] as const;

const urlRuleSchema: z.ZodType<UrlRule> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('pattern'),
    scheme: z.string(),
    host: z.string(),
    port: z.string().optional(),
    path: z.string(),
  }),
  z.object({ kind: z.literal('glob'), glob: z.string() }),
  z.object({ kind: z.literal('regex'), source: z.string() }),
]);

export const userscriptMetadataSchema = z.object({
  name: z.string(),
  namespace: z.string(),
  version: z.string(),
  description: z.string(),
  author: z.string(),
  matches: z.array(z.string()),
  includes: z.array(z.string()),
  excludes: z.array(z.string()),
  rules: z.object({ include: z.array(urlRuleSchema), exclude: z.array(urlRuleSchema) }),
  grants: z.array(z.string()),
  connects: z.array(z.string()),
  runAt: z.enum(runAtValues),
  noframes: z.boolean(),
  headerText: z.string(),
});

export type UserscriptMetadata = z.infer<typeof userscriptMetadataSchema>;
