import { logLineSchema } from '../protocol/supervisor.ts';
import { diffSchema, editorSnapshotSchema, toolOutcomeSchema } from '../protocol/tool.ts';
import { runRecordSchema, runSummarySchema } from '../run.ts';
import {
  configSchema,
  configValueSchema,
  fileEntrySchema,
  foundPackageSchema,
  packageFileSchema,
  paramSchema,
  revisionLinkSchema,
  skillManifestSchema,
  skillSummarySchema,
  sourceSchema,
  toolLookSchema,
} from '../skill/model.ts';
import { valueChangesSchema } from '../userscript/model.ts';
import * as z from '../zod.ts';

const byId = z.object({ id: z.string() });
const byIds = z.object({ ids: z.array(z.string()) });
const byRevision = byId.extend({ revisionId: z.string() });
const runRequest = byRevision.extend({ scriptName: z.string(), params: z.record(z.string(), z.unknown()) });
const done = z.void();
const files = z.array(packageFileSchema);

const listedSkillSchema = skillSummarySchema.extend({
  id: z.string(),
  source: sourceSchema,
  revisionId: z.string(),
  examples: z.array(z.string()).optional(),
  /** Nothing of it has been published. */
  isDraft: z.boolean(),
  draftId: z.string().optional(),
  /** The user has published another revision than the one that its source last gave. */
  isEdited: z.boolean(),
  offeredVersion: z.string().optional(),
});

/** `files` leaves out the downloaded libraries. */
const contentsSchema = z.object({ manifest: skillManifestSchema, files: z.array(fileEntrySchema) });

const skillPreviewSchema = contentsSchema.extend({
  warnings: z.array(z.string()),
  installed: contentsSchema.extend({ skill: listedSkillSchema, holdsSecrets: z.boolean() }).optional(),
});

const skillUpdateSchema = byId.extend({
  name: z.string(),
  outcome: z.enum(['current', 'offered', 'failed']),
  /** The new version, or the reason for a failure. */
  detail: z.string(),
});

const approvalSchema = z.object({
  key: z.string(),
  caller: sourceSchema,
  kind: z.enum(['offer', 'run', 'connect', 'cookies', 'replace', 'remove', 'publish']),
  skillName: z.string().optional(),
  host: z.string().optional(),
  grants: z.array(z.string()),
  usesSecrets: z.boolean(),
  hasCookies: z.boolean(),
  /** The skill that may do it, in its runs for the caller. */
  through: z.string().optional(),
});

export type ListedSkill = z.infer<typeof listedSkillSchema>;
export type SkillContents = z.infer<typeof contentsSchema>;
export type SkillPreview = z.infer<typeof skillPreviewSchema>;
export type SkillUpdate = z.infer<typeof skillUpdateSchema>;
export type ListedApproval = z.infer<typeof approvalSchema>;

export const skillPageApis = {
  'skills.list': { summary: 'List the skills by name.', input: z.undefined(), output: z.array(listedSkillSchema) },
  'skills.get': {
    summary: 'A skill with its revisions, the newest first.',
    input: byId,
    output: listedSkillSchema.extend({ revisions: z.array(revisionLinkSchema.extend({ version: z.string() })) }),
  },
  'skills.setEnabled': {
    summary: 'Switch skills on or off.',
    input: byIds.extend({ enabled: z.boolean() }),
    output: done,
  },
  'skills.remove': { summary: 'Move skills to the trash.', input: byIds, output: done },
  'skills.getConfig': {
    summary: 'A skill’s config fields and values. Of its secrets, only the keys.',
    input: byId,
    output: z.object({
      config: configSchema,
      values: z.record(z.string(), configValueSchema),
      secretKeys: z.array(z.string()),
    }),
  },
  'skills.setConfig': {
    summary: 'Change the given config values. An empty one is cleared.',
    input: byId.extend({ changes: z.record(z.string(), configValueSchema) }),
    output: done,
  },
  'skills.writeValues': {
    summary: 'Change what a skill’s scripts have stored.',
    input: byId.extend({ changes: valueChangesSchema }),
    output: done,
  },

  'skills.download': {
    summary: 'Download the skills at an address without installing them.',
    input: z.object({ url: z.string() }),
    output: z.array(foundPackageSchema),
  },
  'skills.preview': {
    summary: 'Read a package, and find the installed skill that it would replace.',
    input: z.object({ files }),
    output: skillPreviewSchema,
  },
  'skills.install': {
    summary: 'Install the files that were previewed, over no skill but one from the source `replaces`.',
    input: z.object({ files, source: sourceSchema, replaces: z.string().optional() }),
    output: byRevision,
  },
  'skills.checkUpdates': {
    summary: 'Check those of these skills that came from an address.',
    input: byIds,
    output: z.array(skillUpdateSchema),
  },

  'skills.saveDraft': {
    summary: 'Store files as a draft, or without an id as the draft of a new skill.',
    input: z.object({ id: z.string().optional(), files }),
    output: byRevision,
  },
  'revisions.get': { summary: 'What a revision holds.', input: byId, output: contentsSchema },
  'revisions.publish': { summary: 'Make a revision the one that callers get.', input: byRevision, output: done },
  'revisions.archive': { summary: 'Put a revision out of use.', input: byRevision, output: done },
  'files.read': {
    summary: 'The contents of stored files.',
    input: z.object({ digests: z.array(z.string()) }),
    output: z.array(z.instanceof(Blob)),
  },

  'runs.start': {
    summary: 'Run a script of a revision as the user. Console lines come as progress.',
    input: runRequest.extend({ asJsonText: z.boolean().default(false) }),
    output: z.unknown(),
    progress: logLineSchema,
  },
  'tools.listForEditor': {
    summary: 'The editor’s tools, of the skills that are published and switched on.',
    input: z.undefined(),
    output: z.array(
      byRevision.extend({
        ...toolLookSchema.shape,
        skillName: z.string(),
        name: z.string(),
        description: z.string(),
        params: z.array(paramSchema),
      }),
    ),
  },
  'tools.runInEditor': {
    summary: 'Run a tool, or its test functions, on the editor’s files. A diff to show comes as progress too.',
    input: runRequest.extend({ editor: editorSnapshotSchema, isTest: z.boolean().optional() }),
    output: toolOutcomeSchema,
    progress: z.union([logLineSchema, diffSchema]),
  },
  'runs.list': { summary: 'The run log, the newest first.', input: z.undefined(), output: z.array(runSummarySchema) },
  'runs.get': { summary: 'A run with its console output.', input: byId, output: runRecordSchema.nullable() },
  'runs.stop': { summary: 'Stop a run.', input: byId, output: done },
  'runs.clear': { summary: 'Forget the runs that have ended.', input: z.undefined(), output: done },

  'approvals.list': {
    summary: 'What the user has allowed for good, in all or for one skill.',
    input: z.object({ skillId: z.string().optional() }),
    output: z.array(approvalSchema),
  },
  'approvals.revoke': {
    summary: 'Take back an approval or offer.',
    input: z.object({ key: z.string() }),
    output: done,
  },
  'sites.offer': {
    summary: 'Let the pages of an origin list and call these skills.',
    input: byIds.extend({ site: z.string() }),
    output: done,
  },
} as const;
