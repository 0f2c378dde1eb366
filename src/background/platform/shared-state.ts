/** State that the browser keeps for the whole extension. Each part has one owner, who is named here and touches no other. */

/** Ids of network rules, from the first to before the second. */
export const ruleIds = {
  /** Dynamic rules that send links to the install page. */
  installLinks: [1, 100],
  /** Session rules that last for one request or navigation. */
  passing: [1_000_000, 2_000_000],
} as const;

/** The keys of `storage.session` start with one of these and a space. */
export type SessionOwner = 'document' | 'opened-tab' | 'tab-data' | 'debugged-tab' | 'registry' | 'refusal';

export const alarmNames = ['check-updates', 'dial-agents', 'probe-user-scripts'] as const;

export type AlarmName = (typeof alarmNames)[number];
