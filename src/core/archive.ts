import {
  BlobReader,
  BlobWriter,
  configure,
  type FileEntry,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-native.js';
import type { Bytes } from './digest.ts';
import { HostError, messageOf } from './errors.ts';
import { formatBytes, limits } from './limits.ts';

// The extension's CSP allows no Worker from a Blob, and the browser's own compression needs none.
configure({ useWebWorkers: false });

export type Files = Map<string, Bytes>;

/** A file of an archive or a folder, whose size is known before it is read. */
export interface ListedFile {
  path: string;
  size: number;
  read(): Promise<Bytes>;
  /** Unpacks it piece by piece. */
  copyTo?(sink: WritableStream): Promise<void>;
  /** A symbolic link. */
  isLink?: boolean;
  /** The archive does not say in which encoding the name is. */
  isNameGuessed?: boolean;
}

/** Unpacks nothing, so that sizes and paths can be refused first. */
export function listArchive(archive: Blob, isUncounted = (_path: string): boolean => false): Promise<ListedFile[]> {
  return explainDamage(async () => {
    const reader = new ZipReader(new BlobReader(archive), { checkCrc32: true, filenameValidation: 'tolerant' });
    const files: ListedFile[] = [];
    let count = 0;
    for await (const entry of reader.getEntriesGenerator()) {
      const path = entry.filename.replaceAll('\\', '/').normalize();
      if (!isUncounted(path)) assertArchiveSize(++count, 0);
      if (entry.directory || path.endsWith('/') || /(^|\/)(__MACOSX\/|\._)/.test(path)) continue;
      files.push({
        path,
        size: entry.uncompressedSize,
        read: () => unpack(entry, new Uint8ArrayWriter()) as Promise<Bytes>,
        copyTo: async (sink) => void (await unpack(entry, sink)),
        isLink: entry.symlink,
        isNameGuessed: !entry.filenameUTF8 && /[^ -~]/.test(path),
      });
    }
    return files;
  });
}

/** Reads and checks every file before any is used, so that a damaged archive changes nothing. */
export async function readAll(listed: ListedFile[]): Promise<Files> {
  assertArchiveSize(listed.length, totalSize(listed));
  const files: Files = new Map();
  for (const { path, read } of listed) files.set(path, await read());
  return files;
}

export function totalSize(files: readonly { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

export function assertArchiveSize(fileCount: number, bytes: number): void {
  if (fileCount <= limits.archiveFiles && bytes <= limits.archiveBytes) return;
  const limit = `${limits.archiveFiles.toLocaleString('en')} files or ${formatBytes(limits.archiveBytes)}`;
  throw new HostError('limit_exceeded', `The archive is too large: it cannot unpack to more than ${limit}.`);
}

async function unpack(entry: FileEntry, sink: Uint8ArrayWriter | WritableStream): Promise<unknown> {
  if (entry.encrypted)
    throw new HostError('invalid_file', 'The archive is protected by a password. Pack it again without one.');
  // The library refuses an entry that unpacks to more than it declared.
  return explainDamage(() => entry.getData(sink));
}

export function explainDamage<T>(read: () => Promise<T>): Promise<T> {
  return read().catch((error: unknown) => {
    throw error instanceof HostError
      ? error
      : new HostError('invalid_file', `The archive is damaged: ${messageOf(error)}.`);
  });
}

type Contents = Iterable<[string, Bytes | Blob | string]> | AsyncIterable<[string, Bytes | Blob | string]>;

export async function writeArchive(files: Contents): Promise<Blob> {
  const blob = new BlobWriter('application/zip');
  await writeArchiveTo(blob, files);
  return blob.getData();
}

export async function writeArchiveTo(sink: BlobWriter | WritableStream, files: Contents): Promise<void> {
  const writer = new ZipWriter(sink);
  for await (const [path, content] of files) await writer.add(path, new BlobReader(new Blob([content])));
  await writer.close();
}
