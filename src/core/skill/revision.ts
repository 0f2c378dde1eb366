import { type Bytes, sha256 } from '../digest.ts';
import type { FileEntry } from './model.ts';

export interface HashedFile extends FileEntry {
  bytes: Bytes;
}

/** A downloaded library is a file of the revision, in a folder that no package file can be in. */
export function libraryPath(url: string): string {
  return `/require/${url}`;
}

export function withoutLibraries<File extends { path: string }>(files: readonly File[]): File[] {
  return files.filter(({ path }) => !path.startsWith(libraryPath('')));
}

export function onlyLibraries<File extends { path: string }>(files: readonly File[]): File[] {
  return files.filter(({ path }) => path.startsWith(libraryPath('')));
}

export async function hashFile(path: string, bytes: Bytes): Promise<HashedFile> {
  return { path, bytes, digest: await sha256(bytes), size: bytes.length };
}

/** Depends on nothing but paths and contents, so it is the same on every machine. */
export function hashRevision(files: readonly Omit<FileEntry, 'size'>[]): Promise<string> {
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  return sha256(
    JSON.stringify(sorted.map(({ path, digest, mimeType }) => (mimeType ? [path, digest, mimeType] : [path, digest]))),
  );
}
