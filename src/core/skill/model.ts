import * as z from '../zod.ts';

export const configValueSchema = z.union([z.string(), z.number(), z.boolean()]);

const configFieldSchema = z.object({
  title: z.string(),
  type: z.enum(['text', 'number', 'select', 'switch']),
  secret: z.boolean().optional(),
  required: z.boolean().optional(),
  default: configValueSchema.optional(),
  values: z.array(z.string()).optional(),
});

export const configSchema = z.record(z.string(), configFieldSchema);

const paramSchema = z.object({
  name: z.string(),
  type: z.enum(['string', 'number', 'boolean', 'object', 'array']),
  required: z.boolean(),
  values: z.array(z.string()).optional(),
  description: z.string(),
});

const skillScriptSchema = z.object({
  name: z.string(),
  path: z.string(),
  description: z.string(),
  params: z.array(paramSchema),
  grants: z.array(z.string()),
  requires: z.array(z.object({ url: z.string(), line: z.number() })),
  timeoutSeconds: z.number(),
});

/** What a package's files say about the skill. */
export const skillManifestSchema = z.object({
  name: z.string(),
  description: z.string(),
  version: z.string().optional(),
  prompt: z.string(),
  config: configSchema,
  scripts: z.array(skillScriptSchema),
  referenceNames: z.array(z.string()),
});

export const skillSummarySchema = z.object({
  name: z.string(),
  description: z.string(),
  version: z.string().optional(),
  toolNames: z.array(z.string()),
  referenceNames: z.array(z.string()),
  hasConfig: z.boolean(),
  enabled: z.boolean(),
  installUrl: z.string().optional(),
  installtime: z.number(),
  updatetime: z.number(),
});

export const skillRecordSchema = skillSummarySchema.extend({ prompt: z.string(), config: configSchema });

/** Who installed a skill. The name is kept so that prompts can show it after the userscript is gone. */
export const sourceSchema = z.object({ kind: z.literal('userscript'), id: z.string(), name: z.string() });

export type ConfigValue = z.infer<typeof configValueSchema>;
export type ConfigValues = Record<string, ConfigValue>;
export type ConfigField = z.infer<typeof configFieldSchema>;
export type Config = z.infer<typeof configSchema>;
export type Param = z.infer<typeof paramSchema>;
export type SkillScript = z.infer<typeof skillScriptSchema>;
export type SkillManifest = z.infer<typeof skillManifestSchema>;
export type SkillSummary = z.infer<typeof skillSummarySchema>;
export type SkillRecord = z.infer<typeof skillRecordSchema>;
export type Source = z.infer<typeof sourceSchema>;
