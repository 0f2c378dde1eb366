import { menuCommandSchema } from '../protocol/document.ts';
import {
  gainsSchema,
  userscriptAddress,
  userscriptMetadataSchema,
  userscriptSettingsSchema,
  userscriptSummarySchema,
  valueChangesSchema,
  valueEntriesSchema,
  versionOrigins,
} from '../userscript/model.ts';
import * as z from '../zod.ts';

const byId = z.object({ id: z.string() });
const byIds = z.object({ ids: z.array(z.string()) });
const done = z.void();

const previewSchema = z.object({
  url: z.string(),
  code: z.string(),
  metadata: userscriptMetadataSchema,
  warnings: z.array(z.string()),
  installed: z
    .object({ version: z.string(), url: z.string(), code: z.string(), isEdited: z.boolean(), gains: gainsSchema })
    .optional(),
});

const updateResultSchema = byId.extend({
  name: z.string(),
  outcome: z.enum(['current', 'no-source', 'updated', 'offered', 'failed']),
  /** The new version, or the reason for a failure. */
  detail: z.string(),
});

const tabScriptSchema = z.object({
  script: userscriptSummarySchema,
  hasRun: z.boolean(),
  isOffForSite: z.boolean(),
  commands: z.array(menuCommandSchema.extend({ documentId: z.string() })),
});

export type Preview = z.infer<typeof previewSchema>;
export type UpdateResult = z.infer<typeof updateResultSchema>;
export type TabScript = z.infer<typeof tabScriptSchema>;

export const userscriptPageApis = {
  'userscripts.allowed': {
    summary: 'Whether "Allow User Scripts" is on. Ends once every userscript is registered.',
    input: z.undefined(),
    output: z.boolean(),
  },
  'userscripts.list': {
    summary: 'List the userscripts in the order in which they run.',
    input: z.undefined(),
    output: z.array(userscriptSummarySchema),
  },
  'userscripts.get': {
    summary: 'A userscript with its code.',
    input: byId,
    output: userscriptSummarySchema.extend({ code: z.string() }),
  },
  'userscripts.preview': {
    summary: 'Download and read a userscript without installing it.',
    // Any site can open the install page, so it fetches nothing that a plain link could not.
    input: z.object({
      url: z.url().regex(new RegExp(userscriptAddress, 'i'), 'It must be the http or https address of a .user.js file'),
    }),
    output: previewSchema,
  },
  'userscripts.install': {
    summary: 'Install the code that was previewed.',
    input: z.object({ url: z.url(), code: z.string() }),
    output: done,
  },
  'userscripts.save': {
    summary: 'Store edited code as a new version, or without an id as a new userscript.',
    input: z.object({ id: z.string().optional(), code: z.string() }),
    output: byId,
  },
  'userscripts.setEnabled': {
    summary: 'Switch userscripts on or off.',
    input: byIds.extend({ enabled: z.boolean() }),
    output: done,
  },
  'userscripts.setSettings': {
    summary: 'Store the user’s own rules and tags.',
    input: byId.extend({ settings: userscriptSettingsSchema }),
    output: done,
  },
  'userscripts.setOffForSite': {
    summary: 'Switch a userscript off or on for one site.',
    input: byId.extend({ url: z.url(), isOff: z.boolean() }),
    output: done,
  },
  'userscripts.move': {
    summary: 'Give a userscript the place of another in the list.',
    input: byId.extend({ targetId: z.string() }),
    output: done,
  },
  'userscripts.remove': { summary: 'Move userscripts to the trash.', input: byIds, output: done },

  'userscripts.checkUpdates': {
    summary: 'Check these userscripts for updates.',
    input: byIds,
    output: z.array(updateResultSchema),
  },
  'userscripts.getOffer': {
    summary: 'The update that waits for the user, if any.',
    input: byId,
    output: previewSchema.nullable(),
  },
  'userscripts.acceptOffer': {
    summary: 'Install the update that was shown.',
    input: byId.extend({ code: z.string() }),
    output: done,
  },

  'history.list': {
    summary: 'A userscript’s versions, the newest first.',
    input: byId,
    output: z.array(byId.extend({ version: z.string(), origin: z.enum(versionOrigins), createdAt: z.number() })),
  },
  'history.read': { summary: 'The code of a version.', input: byId, output: z.string() },
  'history.restore': { summary: 'Make an earlier version the current one.', input: byId, output: done },

  'values.list': { summary: 'A userscript’s stored values, as JSON.', input: byId, output: valueEntriesSchema },
  'values.write': {
    summary: 'Change a userscript’s stored values.',
    input: byId.extend({ changes: valueChangesSchema }),
    output: done,
  },

  'tab.describe': {
    summary: 'The userscripts that ran in a tab, or could.',
    input: z.object({ tabId: z.number() }),
    output: z.array(tabScriptSchema),
  },
  'tab.runCommand': {
    summary: 'Run a menu command.',
    input: byId.extend({ tabId: z.number(), documentId: z.string(), key: z.string() }),
    output: done,
  },
} as const;
