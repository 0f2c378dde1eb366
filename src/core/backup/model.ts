import { preferencesSchema } from '../preferences.ts';
import { configValueSchema, revisionLinkSchema, sourceSchema } from '../skill/model.ts';
import { userscriptSettingsSchema, valueEntriesSchema, versionOrigins } from '../userscript/model.ts';
import * as z from '../zod.ts';

/** A backup names each file by its digest. An import carries the file itself. */
const digest = z.string().regex(/^[\da-f]{64}$/);
const blob = z.instanceof(Blob);

const configValues = z.record(z.string(), configValueSchema);
const times = z.object({ installtime: z.number(), updatetime: z.number() });

const userscriptBase = times.extend({
  /** Skills name their source by it. */
  id: z.string(),
  enabled: z.boolean(),
  settings: userscriptSettingsSchema,
  installUrl: z.string(),
  isEdited: z.boolean(),
  values: valueEntriesSchema,
});
const versionBase = z.object({ origin: z.enum(versionOrigins), createdAt: z.number() });
const assetBase = z.object({ url: z.string(), mimeType: z.string() });

const skillBase = times.extend({
  name: z.string(),
  source: sourceSchema,
  enabled: z.boolean(),
  values: configValues,
  secrets: configValues,
  /** What its scripts have stored. */
  stored: valueEntriesSchema.default([]),
  revisionId: z.string(),
  draftId: z.string().optional(),
  deliveredId: z.string().optional(),
});
const revisionBase = revisionLinkSchema.omit({ revisionId: true });
const fileBase = z.object({ path: z.string() });

/** Format 1 is the same without drafts and stored values, and with no source but a userscript. */
export const backupFormat = 2;

/** Versions are listed oldest first, and the last one is current. */
export const backupSchema = z.object({
  format: z.literal([1, backupFormat]),
  preferences: preferencesSchema.omit({ approvesTools: true }),
  userscripts: z.array(
    userscriptBase.extend({
      versions: z.array(versionBase.extend({ code: digest, assets: z.array(assetBase.extend({ digest })) })).min(1),
    }),
  ),
  skills: z.array(
    skillBase.extend({ revisions: z.array(revisionBase.extend({ files: z.array(fileBase.extend({ digest })) })) }),
  ),
});

export const importedUserscriptSchema = userscriptBase.extend({
  versions: z.array(versionBase.extend({ code: blob, assets: z.array(assetBase.extend({ content: blob })) })).min(1),
});

export const importedSkillSchema = skillBase.extend({
  revisions: z.array(revisionBase.extend({ files: z.array(fileBase.extend({ content: blob })) })),
});

export type Backup = z.infer<typeof backupSchema>;
export type ImportedUserscript = z.infer<typeof importedUserscriptSchema>;
export type ImportedSkill = z.infer<typeof importedSkillSchema>;
