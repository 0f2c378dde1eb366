import { type Bytes, sha256 } from '../digest.ts';
import type { Arrival } from '../item.ts';
import type { FileEntry, Source } from '../skill/model.ts';
import { libraryPath } from '../skill/revision.ts';
import { namedSource, theUser } from '../skill/source.ts';
import type { Delivered, UserscriptMetadata } from './model.ts';

/** A userscript's revision is this file, and its `@require` and `@resource` files. */
export const codePath = 'script.user.js';

export function codeDigestOf(files: readonly FileEntry[]): string {
  return files.find(({ path }) => path === codePath)?.digest ?? '';
}

/** The names of those that could not be downloaded, if there are any. */
export function findMissingResources(
  { assets }: UserscriptMetadata,
  files: readonly FileEntry[],
): string[] | undefined {
  const paths = new Set(files.map(({ path }) => path));
  const missing = assets.flatMap(({ name, url }) => (name === undefined || paths.has(libraryPath(url)) ? [] : name));
  return missing.length > 0 ? missing : undefined;
}

/** For versions that were stored without their source. */
export function sourceOfVersion(origin: Arrival['origin'], installUrl: string): Source {
  if (origin === 'edit') return theUser;
  return origin === 'import' ? namedSource('file', 'backup') : namedSource('url', installUrl);
}

export const decodeCode = (bytes: Bytes): string => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);

/** The editor changes a file's line ends, which is no edit. */
export const fingerprint = (code: string): Promise<string> =>
  sha256(code.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));

export async function asDelivered({ name, namespace }: UserscriptMetadata, code: string): Promise<Delivered> {
  return { name, namespace, fingerprint: await fingerprint(code) };
}
