export const maxSlugLength = 64;

/** A name in the form that Agent Skills ask for: `a-z0-9` with single inner hyphens. */
export function toSlug(name: string, maxLength = maxSlugLength): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  // A name without a Latin letter still gives the same slug on every machine.
  const parts = words ?? ['skill', Array.from(name, (character) => character.codePointAt(0)?.toString(36)).join('')];
  return parts.join('-').slice(0, maxLength).replace(/-$/, '');
}
