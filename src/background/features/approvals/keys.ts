/**
 * What an approval is for. With the caller's id in front, and as JSON, it is the approval's key. What a skill
 * does in a run for that caller has the skill's id at the end.
 */
export type Subject =
  | [kind: 'run' | 'offer', skillId: string]
  | [kind: 'connect' | 'cookies', host: string, ...actingSkillId: string[]]
  | [kind: 'replace' | 'remove' | 'publish', skillName: string, ownerId: string, ...actingSkillId: string[]];

/** What an approval can hold beside grants, which never have a space in them. */
export const capability = { secrets: 'secret config', cookies: 'with cookies', subdomains: 'with subdomains' } as const;

export function toKey(callerId: string, ...subject: Subject): string {
  return JSON.stringify([callerId, ...subject]);
}

export function subjectOf(key: string): Subject {
  return (JSON.parse(key) as string[]).slice(1) as Subject;
}
