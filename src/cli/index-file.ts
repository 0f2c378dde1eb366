import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { type IndexEntry, indexSchemaUrl, readDiscoveryIndex } from '../core/space/discovery-index.ts';
import { writeWhole } from './write-whole.ts';

/** A discovery index on disk, open for changes. */
export interface IndexFile {
  path: string;
  entries: Map<string, IndexEntry>;
  /** Entries of a type that we do not know, as they were. */
  unread: unknown[];
  otherFields: object;
}

/** A file that is not there is an empty index. */
export async function readIndexFile(path: string): Promise<IndexFile> {
  if (!existsSync(path)) return { path, entries: new Map(), unread: [], otherFields: {} };
  const { entries, unread, otherFields, problems } = readDiscoveryIndex(path, await readFile(path));
  if (problems.length > 0) throw new Error(`${path}: ${problems[0]} Repair it first, or its history would be lost.`);
  return { path, entries: new Map(entries.map((entry) => [entry.name, entry])), unread, otherFields };
}

export function writeIndexFile({ path, entries, unread, otherFields }: IndexFile): Promise<void> {
  const skills = [...[...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), ...unread];
  return writeWhole(path, `${JSON.stringify({ $schema: indexSchemaUrl, ...otherFields, skills }, undefined, 2)}\n`);
}
