import type { Bytes } from '../../core/digest.ts';
import { HostError } from '../../core/errors.ts';
import type { Database } from './database.ts';

export function present<T>(row: T | undefined, subject: string): T {
  if (!row) throw new HostError('not_found', `${subject} is no longer there.`);
  return row;
}

/** Part of the caller's transaction. A file that is there already is not written again. */
export async function addFiles(db: Database, files: readonly { digest: string; bytes: Bytes }[]): Promise<void> {
  const stored = new Set(
    await db.files
      .where('digest')
      .anyOf(files.map(({ digest }) => digest))
      .primaryKeys(),
  );
  await db.files.bulkPut(
    files.filter(({ digest }) => !stored.has(digest)).map(({ digest, bytes }) => ({ digest, bytes })),
  );
}

export type ReadFile = (digest: string) => Promise<Bytes>;

export function fileReader(db: Database): ReadFile {
  return async (digest) => present(await db.files.get(digest), 'A stored file').bytes;
}
