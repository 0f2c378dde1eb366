import { HostError } from '../../core/errors.ts';
import type { Database } from './schema.ts';

export function present<T>(row: T | undefined, subject: string): T {
  if (!row) throw new HostError('not_found', `${subject} is no longer there.`);
  return row;
}

/** One transaction over every table. Functions that take `db` and write expect to be inside one. */
export function inTransaction<T>(db: Database, work: () => Promise<T>): Promise<T> {
  return db.transaction('rw', db.tables, work);
}
