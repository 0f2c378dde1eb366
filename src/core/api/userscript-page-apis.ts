import { replacesSchema } from '../item.ts';
import { menuCommandSchema } from '../protocol/document.ts';
import {
  gainsSchema,
  settingsChangeSchema,
  userscriptAddress,
  userscriptMetadataSchema,
  userscriptSummarySchema,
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
  installed: byId
    .extend({
      revisionId: z.string(),
      name: z.string(),
      version: z.string(),
      url: z.string(),
      code: z.string(),
      isEdited: z.boolean(),
      gains: gainsSchema,
    })
    .optional(),
});

const tabScriptSchema = z.object({
  script: userscriptSummarySchema,
  hasRun: z.boolean(),
  isOffForSite: z.boolean(),
  commands: z.array(menuCommandSchema.extend({ documentId: z.string() })),
});

export type Preview = z.infer<typeof previewSchema>;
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
  'userscripts.previewUpdate': {
    summary: 'The update that was found for a userscript, if any.',
    input: byId,
    output: previewSchema.nullable(),
  },
  'userscripts.install': {
    summary: 'Install the code that was previewed.',
    input: z.object({
      url: z.url(),
      code: z.string(),
      origin: z.enum(['install', 'update']).default('install'),
      replaces: replacesSchema.optional(),
    }),
    output: userscriptSummarySchema,
  },
  'userscripts.save': {
    summary: 'Store edited code as a new version, or without an id as a new userscript.',
    input: z.object({ id: z.string().optional(), code: z.string(), editedId: z.string().optional() }),
    output: byId.extend({ revisionId: z.string() }),
  },
  'userscripts.setEnabled': {
    summary: 'Switch userscripts on or off.',
    input: byIds.extend({ enabled: z.boolean() }),
    output: done,
  },
  'userscripts.changeSettings': {
    summary: 'Change the user’s own rules and tags.',
    input: byId.extend({ change: settingsChangeSchema }),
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

  'history.read': { summary: 'The code of a version.', input: byId, output: z.string() },
  'history.restore': { summary: 'Make an earlier version the current one.', input: byId, output: done },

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
