import pLimit from 'p-limit';
import { HostError } from '../../../core/errors.ts';
import { limits } from '../../../core/limits.ts';
import { toWebAddress } from '../../../core/origin.ts';
import { type Download, downloadsFor } from '../../../core/skill/address.ts';
import type { FoundPackage } from '../../../core/skill/model.ts';
import { assertPackageSize, entryPathFor } from '../../../core/skill/package-files.ts';
import { decodeUtf8 } from '../../../core/utf8.ts';
import { byteLimit, download, type Download as HttpDownload } from '../../platform/http/download.ts';
import { assertNoWebPage } from '../../platform/http/download-checks.ts';
import type { PrepareDeps } from './libraries.ts';

const parallelDownloads = 6;

type Access = Pick<HttpDownload, 'admit' | 'signal'>;

/** The skills at an address. Without `admit` the user has chosen it, and it is read with the cookies that private ones need. */
export async function downloadPackages(deps: PrepareDeps, typed: string, access: Access = {}): Promise<FoundPackage[]> {
  let firstFailure: unknown;
  for (const candidate of downloadsFor(toWebAddress(typed))) {
    try {
      return await downloadOne(deps, candidate, access);
    } catch (error) {
      if (!(error instanceof HostError) || error.code !== 'download_failed') throw error;
      firstFailure ??= error;
    }
  }
  throw firstFailure;
}

async function downloadOne(
  { toolbox }: PrepareDeps,
  { url, within }: Download,
  { admit, signal: outer }: Access,
): Promise<FoundPackage[]> {
  const reach = { admit, sendsCookies: !admit };
  const countBytes = byteLimit(limits.skillDownloadBytes, 'A download of skills');
  const entry = await download({ url, subject: url, ...reach, signal: outer, countBytes });
  if (String.fromCharCode(...entry.bytes.subarray(0, 2)) === 'PK')
    return toolbox('openArchive', { archive: new Blob([entry.bytes]), within });
  assertNoWebPage(entry.url, entry.bytes);

  const path = entryPathFor(new URL(entry.url).pathname.split('/').at(-1) ?? '');
  const text = decodeUtf8(path, entry.bytes);
  const listed = await toolbox('readListedPaths', { path, text });
  assertPackageSize([entry.bytes.length, ...listed.map(() => 0)]);

  // One failure ends the other downloads.
  const all = new AbortController();
  const signal = AbortSignal.any(outer ? [all.signal, outer] : [all.signal]);
  const countListed = byteLimit(limits.skillBytes, 'A skill');
  const others = await pLimit(parallelDownloads)
    .map(listed, async (listedPath) => {
      const { href } = new URL(listedPath.split('/').map(encodeURIComponent).join('/'), entry.url);
      const file = await download({ url: href, subject: href, ...reach, signal, countBytes: countListed });
      if (!/\.html?$/i.test(listedPath)) assertNoWebPage(file.url, file.bytes);
      return { path: listedPath, content: new Blob([file.bytes]) };
    })
    .finally(() => all.abort());

  const missesFiles = listed.length === 0 && /[\s(`](\.\/)?(scripts|references?|assets)\/[\w-]/.test(text);
  const warning = `${path}: It speaks of files that it does not list, so they are missing. Install its folder or ZIP instead.`;
  const files = [{ path, content: new Blob([entry.bytes]) }, ...others];
  return [{ folder: '', files, warnings: missesFiles ? [warning] : [] }];
}
