import type { Source } from './model.ts';

export const theUser: Source = { kind: 'user', id: 'user', name: 'the workbench' };

export const shippedSource: Source = { kind: 'shipped', id: 'shipped', name: 'Skillmonkey' };

/** A source that is known by its address, origin or file name alone. */
export function namedSource(kind: 'url' | 'file' | 'site', name: string): Source {
  return { kind, id: `${kind}:${name}`, name };
}
