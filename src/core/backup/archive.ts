import {
  BlobReader,
  BlobWriter,
  configure,
  type Entry,
  TextReader,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-native.js';
import type { Bytes } from '../digest.ts';
import { HostError, messageOf } from '../errors.ts';
import { formatBytes, limits } from '../limits.ts';

// The extension's CSP allows no Worker from a Blob, and the browser's own compression needs none.
configure({ useWebWorkers: false });

export type Files = Map<string, Bytes>;

/** Reads and checks every file before any is used, so that a damaged archive changes nothing. */
export async function readArchive(archive: Blob): Promise<Files> {
  try {
    const entries = await listEntries(
      new ZipReader(new BlobReader(archive), { checkCrc32: true, filenameValidation: 'tolerant' }),
    );
    const files: Files = new Map();
    for (const entry of entries) {
      const path = entry.filename.replaceAll('\\', '/').normalize();
      if (entry.directory || /(^|\/)(__MACOSX\/|\._)/.test(path)) continue;
      if (entry.encrypted)
        throw new HostError('invalid_file', 'The archive is protected by a password. Pack it again without one.');
      // The library refuses an entry that unpacks to more than it declared.
      files.set(path, (await entry.getData(new Uint8ArrayWriter())) as Bytes);
    }
    return files;
  } catch (error) {
    throw error instanceof HostError
      ? error
      : new HostError('invalid_file', `The archive is damaged: ${messageOf(error)}.`);
  }
}

async function listEntries(reader: ZipReader<Blob>): Promise<Entry[]> {
  const entries: Entry[] = [];
  let bytes = 0;
  for await (const entry of reader.getEntriesGenerator()) {
    bytes += entry.uncompressedSize;
    if (entries.push(entry) > limits.backupFiles || bytes > limits.backupBytes) {
      const limit = `${limits.backupFiles.toLocaleString('en')} files or ${formatBytes(limits.backupBytes)}`;
      throw new HostError('limit_exceeded', `The archive is too large: a backup cannot unpack to more than ${limit}.`);
    }
  }
  return entries;
}

export async function writeArchive(files: Iterable<[string, Bytes | string]>): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter('application/zip'));
  for (const [path, content] of files) {
    await writer.add(path, typeof content === 'string' ? new TextReader(content) : new Uint8ArrayReader(content));
  }
  return writer.close();
}
