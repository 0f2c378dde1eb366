import { agentSchema } from '../agent/model.ts';
import * as z from '../zod.ts';
import type { Contracts } from './contract.ts';

const byName = z.object({ name: z.string() });

const subscriptionSchema = byName.extend({
  url: z.string(),
  /** `Name: value`, or a bare token. */
  header: z.string(),
});

const listedSpaceSchema = byName.extend({
  url: z.string(),
  skillCount: z.number(),
  refreshedAt: z.number(),
  /** What went wrong in the last refresh. */
  problems: z.array(z.string()),
});

/** Keys for agents, and team spaces. */
export const agentPageApis = {
  'agents.list': {
    summary: 'The clients that hold a key.',
    input: z.undefined(),
    output: z.array(agentSchema.extend({ connections: z.number() })),
  },
  'agents.create': {
    summary: 'Make a key, which cannot be read again.',
    input: agentSchema.pick({ name: true, scopes: true, spaces: true }),
    output: z.object({ key: z.string() }),
  },
  'agents.revoke': {
    summary: 'End a key, with its links, runs and approvals.',
    input: z.object({ id: z.string() }),
    output: z.void(),
  },

  'spaces.list': { summary: 'The team spaces.', input: z.undefined(), output: z.array(listedSpaceSchema) },
  'spaces.subscribe': {
    summary: 'Add a team space and fetch its skills.',
    input: subscriptionSchema,
    output: z.void(),
  },
  'spaces.refresh': { summary: 'Fetch what is new in a team space.', input: byName, output: z.void() },
  'spaces.unsubscribe': {
    summary: 'Remove a team space. Its skills go to the trash.',
    input: byName,
    output: z.void(),
  },
} satisfies Contracts;

export type Subscription = z.infer<typeof subscriptionSchema>;
export type ListedSpace = z.infer<typeof listedSpaceSchema>;
