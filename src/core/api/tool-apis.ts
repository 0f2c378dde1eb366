import { toolPromptSchema } from '../approval.ts';
import { diffSchema } from '../protocol/tool.ts';
import * as z from '../zod.ts';

const done = z.void();

/** What the runtime of an Assistant Tool calls. None of it has an effect, so all is open in every phase. */
export const toolApis = {
  'tool.ask': {
    grants: 'any run',
    summary: 'Show the tool’s prompt. A click on its preview button comes as progress. A refusal ends the run.',
    input: toolPromptSchema,
    output: z.object({ primaryConfirmed: z.boolean(), secondaryConfirmed: z.boolean() }),
    progress: z.literal('preview'),
  },
  'tool.begin': {
    grants: 'any run',
    summary: 'Say that the tool listens for a cancel. In a test, `isAsking` says which of its functions comes next.',
    input: z.object({ isAsking: z.boolean() }),
    output: done,
  },
  'tool.noteCancel': { grants: 'any run', summary: 'Pass on what onCancel returned.', input: z.string(), output: done },
  'tool.showDiff': {
    grants: 'any run',
    summary: 'Have the editor show a proposed text for a file.',
    input: diffSchema,
    output: done,
  },
} as const;
