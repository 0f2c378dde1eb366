import type { Preview } from '../../../core/api/userscript-page-apis.ts';
import { HostError } from '../../../core/errors.ts';
import { exceedsBytes, formatBytes, limits } from '../../../core/limits.ts';
import { gainsOf } from '../../../core/userscript/effective.ts';
import { parseUserscript } from '../../../core/userscript/metadata.ts';
import { decodeUtf8 } from '../../../core/utf8.ts';
import { byteLimit, download } from '../../platform/http/download.ts';
import { assertNoWebPage } from '../../platform/http/download-checks.ts';
import type { UserscriptRow } from '../../store/database.ts';
import type { UserscriptDeps } from './deps.ts';

export const editedFileName = 'script.user.js';

export function fileNameIn(url: string): string {
  return URL.parse(url)?.pathname.split('/').at(-1) || editedFileName;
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
  { toolbox }: UserscriptDeps,
  file: string,
  code: string,
): Promise<ReturnType<typeof parseUserscript>> {
  const parsed = readHeader(file, code);
  await toolbox('checkBody', { path: file, text: code });
  return parsed;
}

/** What the user sees before saying yes, against `target` or else the installed script of the same name. */
export async function toPreview(
  deps: UserscriptDeps,
  url: string,
  code: string,
  target?: UserscriptRow,
): Promise<Preview> {
  const { metadata, warnings } = await readChecked(deps, fileNameIn(url), code);
  const previous = target ?? (await deps.store.findByIdentity(metadata));
  const installed = previous && {
    version: previous.metadata.version,
    url: previous.installUrl,
    code: (await deps.store.getVersion(previous.versionId)).code,
    isEdited: previous.isEdited,
    gains: gainsOf(previous.metadata, metadata),
  };
  return { url, code, metadata, warnings, installed };
}
