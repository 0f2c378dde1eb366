import { findPackages } from '../../../core/skill/find-packages.ts';
import { shippedSource } from '../../../core/skill/source.ts';
import { type Candidates, toCandidates } from '../../skill/candidates.ts';

const texts = import.meta.glob<string>('../../../../skills/**', { query: '?raw', import: 'default', eager: true });

/** The skills that come with the extension. Loaded when first needed. */
export async function openShipped(): Promise<Candidates> {
  const listed = Object.entries(texts).map(([path, text]) => {
    const bytes = new TextEncoder().encode(text);
    return { path: path.replace(/^(\.\.\/)+/, ''), size: bytes.length, read: async () => bytes };
  });
  return toCandidates(await findPackages(listed), shippedSource);
}
