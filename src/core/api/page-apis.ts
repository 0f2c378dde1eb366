import { answerSchema, questionSchema } from '../approval.ts';
import { backupSchema, importedSkillSchema, importedUserscriptSchema } from '../backup/model.ts';
import { preferencesSchema } from '../preferences.ts';
import * as z from '../zod.ts';
import { clientPageApis } from './client-page-apis.ts';
import type { Contracts } from './contract.ts';
import { skillPageApis } from './skill-page-apis.ts';
import { userscriptPageApis } from './userscript-page-apis.ts';
import { workspaceApis } from './workspace-apis.ts';

const byId = z.object({ id: z.string() });
const byIds = z.object({ ids: z.array(z.string()) });
const done = z.void();

/** What the extension's own pages may call. No script can reach this table. */
export const pageApis = {
  ...userscriptPageApis,
  ...skillPageApis,
  ...workspaceApis,
  ...clientPageApis,

  'installLinks.letThroughIfPage': {
    summary: 'Ends if an address is no web page. If it is one, reports progress once the tab can go there.',
    input: z.object({ url: z.string(), tabId: z.number() }),
    output: done,
    progress: z.literal('may go'),
  },

  'trash.list': {
    summary: 'What is in the trash, the last removed first.',
    input: z.undefined(),
    output: z.array(byId.extend({ kind: z.enum(['skill', 'userscript']), name: z.string(), removedAt: z.number() })),
  },
  'trash.restore': { summary: 'Take things out of the trash.', input: byIds, output: done },
  'trash.erase': { summary: 'Delete things in the trash for good.', input: byIds, output: done },

  'preferences.get': { summary: 'The settings of the extension.', input: z.undefined(), output: preferencesSchema },
  'preferences.set': { summary: 'Store the settings of the extension.', input: preferencesSchema, output: done },

  'backup.export': {
    summary: 'Everything that a backup holds. `contents` is all of its files, one after another.',
    input: z.object({ withSecrets: z.boolean() }),
    output: z.object({
      backup: backupSchema,
      files: z.array(z.object({ digest: z.string(), size: z.number() })),
      contents: z.instanceof(Blob),
    }),
  },
  'backup.importUserscript': {
    summary: 'Store a userscript from a backup, whole or not at all.',
    input: importedUserscriptSchema,
    output: byId.extend({ problem: z.string().optional() }),
  },
  'backup.importSkill': {
    summary: 'Store a skill from a backup, whole or not at all.',
    input: importedSkillSchema,
    output: done,
  },

  'prompts.get': {
    summary: 'What a prompt asks, or null once it is over.',
    input: byId,
    output: questionSchema.nullable(),
  },
  'prompts.preview': { summary: 'Press the preview button of a tool’s prompt.', input: byId, output: done },
  'prompts.answer': { summary: 'Answer a prompt.', input: byId.extend({ answer: answerSchema }), output: done },
} satisfies Contracts;

export type PageApis = typeof pageApis;
