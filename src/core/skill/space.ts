import type { Source } from './model.ts';

/** Both the name and the id of the user's own space. */
export const personalSpace = 'personal';

export function spaceSource({ id, name }: { id: string; name: string }): Source {
  return { kind: 'space', id, name };
}

export const spaceIdOf = ({ source }: { source: Source }): string =>
  source.kind === 'space' ? source.id : personalSpace;

/** A team's skill goes by `space/name`. No skill has a slash in its own name. */
export function qualifiedName({ kind, name: space }: Source, name: string): string {
  return kind === 'space' ? `${space}/${name}` : name;
}

export function splitName(qualified: string): { space: string; name: string } {
  const slash = qualified.indexOf('/');
  return { space: slash < 0 ? personalSpace : qualified.slice(0, slash), name: qualified.slice(slash + 1) };
}
