/** What an approval is for. With the caller's id in front, and as JSON, it is the approval's key. */
export type Subject =
  | [kind: 'run' | 'offer', skillId: string]
  | [kind: 'connect' | 'cookies', host: string]
  | [kind: 'replace' | 'remove', skillName: string, ownerId: string];

/** A grant never has a space in it. */
export const secretsCapability = 'secret config';

export function toKey(callerId: string, ...subject: Subject): string {
  return JSON.stringify([callerId, ...subject]);
}

export function subjectOf(key: string): Subject {
  return (JSON.parse(key) as string[]).slice(1) as Subject;
}
