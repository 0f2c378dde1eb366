import { arrivalSchema } from '../item.ts';
import { configValueSchema, draftSchema, fileEntrySchema, sourceSchema } from '../skill/model.ts';
import { deliveredSchema, userscriptSettingsSchema } from '../userscript/model.ts';
import * as z from '../zod.ts';

export const backupFormat = 3;

const blob = z.instanceof(Blob);
const configValues = z.record(z.string(), configValueSchema);
const itemFields = z.object({ id: z.string(), enabled: z.boolean(), installtime: z.number(), updatetime: z.number() });

export const userscriptFieldsSchema = itemFields.extend({
  settings: userscriptSettingsSchema,
  installUrl: z.string(),
  isEdited: z.boolean(),
  delivered: deliveredSchema.optional(),
});

export const skillFieldsSchema = itemFields.extend({
  name: z.string(),
  givenName: z.string(),
  slug: z.string(),
  source: sourceSchema,
  formerSourceIds: z.array(z.string()),
  config: configValues,
  secrets: configValues,
  revisionId: z.string(),
  drafts: z.array(draftSchema),
  deliveredId: z.string().optional(),
});

export const backupSpaceSchema = z.object({
  id: z.string(),
  name: z.string().regex(/^(?!personal$)[a-z\d-]+$/),
  url: z.string().regex(/^https?:\/\//),
  header: z.tuple([z.string(), z.string()]).optional(),
});

/** A backup names each file by its digest. An import carries the file itself. */
export const backupEntrySchema = arrivalSchema.extend({ files: z.array(fileEntrySchema) });
export const importedEntrySchema = arrivalSchema.extend({
  files: z.array(z.object({ path: z.string(), mimeType: z.string().optional(), content: blob })),
});

/** `values` is the JSON of a list of keys and their JSON texts. */
export const importedUserscriptSchema = userscriptFieldsSchema.extend({ values: blob, current: importedEntrySchema });
/** `held` are the revisions that the skill points to. */
export const importedSkillSchema = skillFieldsSchema.extend({ values: blob, held: z.array(importedEntrySchema) });

export type UserscriptFields = z.infer<typeof userscriptFieldsSchema>;
export type SkillFields = z.infer<typeof skillFieldsSchema>;
export type BackupSpace = z.infer<typeof backupSpaceSchema>;
export type BackupEntry = z.infer<typeof backupEntrySchema>;
export type ImportedEntry = z.infer<typeof importedEntrySchema>;
export type ImportedUserscript = z.infer<typeof importedUserscriptSchema>;
export type ImportedSkill = z.infer<typeof importedSkillSchema>;
