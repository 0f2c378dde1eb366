import { answerSchema, questionSchema } from '../approval.ts';
import { configSchema, configValueSchema, skillSummarySchema, sourceSchema } from '../skill/model.ts';
import { userscriptAddress, userscriptMetadataSchema } from '../userscript/model.ts';
import * as z from '../zod.ts';
import type { Contracts } from './contract.ts';

const byId = z.object({ id: z.string() });
const switchInput = byId.extend({ enabled: z.boolean() });
const done = z.void();

/** What the extension's own pages may call. No script can reach this table. */
export const pageApis = {
  'userscripts.allowed': {
    summary: 'Whether "Allow User Scripts" is on. Registers the userscripts when it has come on.',
    input: z.undefined(),
    output: z.boolean(),
  },
  'userscripts.list': {
    summary: 'List the userscripts in the order in which they run.',
    input: z.undefined(),
    output: z.array(switchInput.extend({ metadata: userscriptMetadataSchema })),
  },
  'userscripts.preview': {
    summary: 'Download and read a userscript without installing it.',
    // Any site can open the install page, so it fetches nothing that a plain link could not.
    input: z.object({
      url: z.url().regex(new RegExp(userscriptAddress, 'i'), 'It must be the http or https address of a .user.js file'),
    }),
    output: z.object({
      code: z.string(),
      metadata: userscriptMetadataSchema,
      warnings: z.array(z.string()),
      installed: z.object({ version: z.string(), url: z.string() }).optional(),
    }),
  },
  'userscripts.install': {
    summary: 'Install the code that was previewed.',
    input: z.object({ url: z.url(), code: z.string() }),
    output: done,
  },
  'userscripts.setEnabled': { summary: 'Switch a userscript on or off.', input: switchInput, output: done },
  'userscripts.remove': { summary: 'Move a userscript to the trash.', input: byId, output: done },
  'userscripts.restore': { summary: 'Take a userscript out of the trash.', input: byId, output: done },

  'skills.list': {
    summary: 'List the skills by name.',
    input: z.undefined(),
    output: z.array(skillSummarySchema.extend({ id: z.string(), source: sourceSchema })),
  },
  'skills.setEnabled': { summary: 'Switch a skill on or off.', input: switchInput, output: done },
  'skills.remove': { summary: 'Move a skill to the trash.', input: byId, output: done },
  'skills.restore': { summary: 'Take a skill out of the trash.', input: byId, output: done },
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

  'prompts.get': {
    summary: 'What a prompt asks, or null once it is over.',
    input: byId,
    output: questionSchema.nullable(),
  },
  'prompts.answer': { summary: 'Answer a prompt.', input: byId.extend({ answer: answerSchema }), output: done },
} satisfies Contracts;

export type PageApis = typeof pageApis;
