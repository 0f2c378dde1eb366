import type { FileEntry } from '../../core/skill/model.ts';
import { asExactText } from '../../core/utf8.ts';
import { call } from '../shared/background.ts';

/** Text where it can be shown and stored again byte for byte. */
export type Content = string | Blob;

export type Files = ReadonlyMap<string, Content>;

export type ReadEntry = (file: FileEntry) => Promise<Blob>;

const maxTextBytes = 5 * 1024 * 1024;

export async function toContent(blob: Blob): Promise<Content> {
  return blob.size > maxTextBytes ? blob : (asExactText(await blob.bytes()) ?? blob);
}

export const readStored: ReadEntry = async ({ digest }) => (await call('files.read', { digests: [digest] }))[0] as Blob;

export async function readRevisionFiles(id: string): Promise<[path: string, content: Blob][]> {
  const { files } = await call('revisions.get', { id });
  const contents = await call('files.read', { digests: files.map(({ digest }) => digest) });
  return files.map(({ path }, index) => [path, contents[index] as Blob]);
}

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');

export function areSame(a: Files, b: Files): boolean {
  return a.size === b.size && a.entries().every(([path, content]) => b.get(path) === content);
}
