import { at, HostError } from '../../../core/errors.ts';
import { exceedsBytes, formatBytes, limits } from '../../../core/limits.ts';
import { excerpt } from '../../../core/lines.ts';
import type { FileEntry } from '../../../core/skill/model.ts';
import { type HashedFile, hashFile, hashRevision, libraryPath } from '../../../core/skill/revision.ts';
import { parseUserscript } from '../../../core/userscript/metadata.ts';
import { codePath, fingerprint } from '../../../core/userscript/revision.ts';
import { decodeUtf8 } from '../../../core/utf8.ts';
import { byteLimit, download } from '../../platform/http/download.ts';
import { assertNoWebPage } from '../../platform/http/download-checks.ts';
import type { NewUserscriptRevision } from '../../store/userscript-store.ts';
import { gatherLibraries, type Library, type PrepareDeps, type Reach } from './libraries.ts';

export interface UserscriptSource {
  code: string;
  /** What errors call it. */
  file: string;
  /** Relative addresses start from here. */
  baseUrl: string;
  stored?: readonly FileEntry[];
  /** Libraries that came with it, and have not been checked. */
  copies?: readonly HashedFile[];
}

export function fileNameIn(url: string): string {
  return URL.parse(url)?.pathname.split('/').at(-1) || codePath;
}

/** Read as the user, who chose this address: private scripts need the cookies. */
export async function downloadSource(url: string): Promise<string> {
  const { bytes } = await download({
    url,
    subject: url,
    sendsCookies: true,
    countBytes: byteLimit(limits.userscriptBytes, 'A userscript'),
  });
  assertNoWebPage(url, bytes);
  return decodeUtf8(fileNameIn(url), bytes);
}

export function readHeader(file: string, code: string): ReturnType<typeof parseUserscript> {
  if (exceedsBytes(code, limits.userscriptBytes)) {
    throw new HostError('limit_exceeded', `A userscript cannot be larger than ${formatBytes(limits.userscriptBytes)}.`);
  }
  return parseUserscript(file, code);
}

export async function readChecked(
  { toolbox }: PrepareDeps,
  file: string,
  code: string,
): Promise<ReturnType<typeof parseUserscript>> {
  const parsed = readHeader(file, code);
  await toolbox('checkBody', { path: file, text: code });
  return parsed;
}

/** Checks the code, and gets every `@require` and `@resource`. Nothing is stored yet. */
export async function prepareUserscript(
  deps: PrepareDeps,
  { code, file, baseUrl, stored = [], copies = [] }: UserscriptSource,
  reach: Reach = {},
): Promise<NewUserscriptRevision> {
  const { metadata } = await readChecked(deps, file, code);
  const libraries = metadata.assets.map(({ url, line, name }): Library => {
    const address = URL.parse(url, baseUrl || undefined)?.href ?? url;
    // Other managers cache a file under its address without the hash.
    const [copy] = [url, address.replace(/#.*/s, '')].flatMap(
      (key) => copies.find(({ path }) => path === libraryPath(key)) ?? [],
    );
    const subject = at({ file, line }, `@${name === undefined ? 'require' : 'resource'} ${excerpt(url, 200)}`);
    return { url, address, subject, isCode: name === undefined, readCopy: copy && (async () => copy) };
  });
  const countBytes = byteLimit(limits.assetBytes, 'The libraries and resources of a userscript');
  return toUserscriptRevision(code, await gatherLibraries(deps, { libraries, stored, countBytes }, reach));
}

export async function toUserscriptRevision(code: string, libraries: HashedFile[]): Promise<NewUserscriptRevision> {
  const { metadata } = readHeader(codePath, code);
  const files = [await hashFile(codePath, new TextEncoder().encode(code)), ...libraries];
  return {
    id: await hashRevision(files),
    files,
    version: metadata.version,
    metadata,
    fingerprint: await fingerprint(code),
  };
}
