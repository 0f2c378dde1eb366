import { skillsGrant } from '../grants.ts';
import { skillRecordSchema, skillSummarySchema } from '../skill/model.ts';
import * as z from '../zod.ts';

const byName = z.object({ name: z.string() });

export const skillApis = {
  'skills.list': {
    grants: [skillsGrant],
    summary: 'List the installed skills.',
    input: z.optional(z.object({})),
    output: z.array(skillSummarySchema),
  },
  'skills.get': {
    grants: [skillsGrant],
    summary: 'Get a skill with its instructions and config fields, or null.',
    input: byName,
    output: z.nullable(skillRecordSchema),
  },
  'skills.install': {
    grants: [skillsGrant],
    summary: 'Install a skill, or update the one with the same name.',
    input: z.object({
      skillMd: z.string(),
      scripts: z._default(z.array(z.object({ name: z.string(), code: z.string() })), []),
      references: z._default(z.array(z.object({ name: z.string(), content: z.string() })), []),
    }),
    output: skillRecordSchema,
  },
  'skills.remove': {
    grants: [skillsGrant],
    summary: 'Move a skill to the trash. False when there is none.',
    input: byName,
    output: z.boolean(),
  },
  'skills.call': {
    grants: [skillsGrant],
    summary: 'Run a script of a skill in the sandbox.',
    input: z.object({
      skillName: z.string(),
      scriptName: z.string(),
      params: z._default(z.record(z.string(), z.unknown()), {}),
      revision: z.optional(z.string()),
    }),
    output: z.unknown(),
    progress: z.object({ message: z.string(), id: z.optional(z.string()) }),
  },
} as const;

/** What a site may call, for the skills that it is offered. */
export const siteApis = { 'skills.list': skillApis['skills.list'], 'skills.call': skillApis['skills.call'] };

export type SiteApis = typeof siteApis;
