import * as z from './zod.ts';

export const preferencesSchema = z.object({
  /** Zero checks only by hand. */
  updateIntervalDays: z.number().check(z.gte(0), z.lte(365)),
  /** Whether an update that gains nothing and replaces no edits is installed unasked. */
  installsUpdates: z.boolean(),
  /** Whether a tool with `autoApprove` runs without its prompt. As an approval, it is in no backup. */
  approvesTools: z.boolean(),
  showsBadge: z.boolean(),
  /** No userscript starts. It is about this browser at this moment, so it is in no backup. */
  isPaused: z.boolean(),
  /** Where no userscript runs, in the forms that `parseSite` reads. */
  blockedSites: z.array(z.string()),
});

export const preferenceChangesSchema = z.partial(preferencesSchema);

export type Preferences = z.infer<typeof preferencesSchema>;

export const defaultPreferences: Preferences = {
  updateIntervalDays: 1,
  installsUpdates: true,
  approvesTools: false,
  showsBadge: true,
  isPaused: false,
  blockedSites: [],
};
