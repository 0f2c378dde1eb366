import { findPackages } from '../../../core/skill/find-packages.ts';
import { shippedSource } from '../../../core/skill/source.ts';
import { call } from '../../shared/background.ts';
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

export async function installShipped(name: string): Promise<void> {
  const wanted = (await openShipped()).readable.find(({ preview }) => preview.manifest.name === name);
  if (wanted) await call('skills.install', { files: wanted.found.files, source: shippedSource });
}
