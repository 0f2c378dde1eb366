import * as z from './zod.ts';

export const preferencesSchema = z.object({
  /** Zero checks only by hand. */
  updateIntervalDays: z.number().min(0).max(365).default(1),
  /** Whether an update that gains nothing and replaces no edits is installed unasked. */
  installsUpdates: z.boolean().default(true),
  /** Whether a tool with `autoApprove` runs without its prompt. As an approval, it is in no backup. */
  approvesTools: z.boolean().default(false),
  showsBadge: z.boolean().default(true),
});

export type Preferences = z.infer<typeof preferencesSchema>;
