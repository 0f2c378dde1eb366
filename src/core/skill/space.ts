import type { Source } from './model.ts';

export const personalSpace = 'personal';
export const spaceIdPrefix = 'space:';

export function spaceSource(name: string): Source {
  return { kind: 'space', id: spaceIdPrefix + name, name };
}

/** A team's skill goes by `space/name`. No skill has a slash in its own name. */
export function qualifiedName({ kind, name: space }: Source, name: string): string {
  return kind === 'space' ? `${space}/${name}` : name;
}

export function splitName(qualified: string): { space: string; name: string } {
  const slash = qualified.indexOf('/');
  return { space: slash < 0 ? personalSpace : qualified.slice(0, slash), name: qualified.slice(slash + 1) };
}
