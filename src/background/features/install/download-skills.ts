import pLimit from 'p-limit';
import { HostError } from '../../../core/errors.ts';
import { limits } from '../../../core/limits.ts';
import { toWebAddress } from '../../../core/origin.ts';
import { type Download, downloadsFor } from '../../../core/skill/address.ts';
import type { FoundPackage } from '../../../core/skill/model.ts';
import { assertPackageSize, entryPathFor } from '../../../core/skill/package-files.ts';
import { decodeUtf8 } from '../../../core/utf8.ts';
import { byteLimit, type Downloaded, download, type Download as HttpDownload } from '../../platform/http/download.ts';
import { assertNoWebPage } from '../../platform/http/download-checks.ts';
import { findPrivateReview } from '../../platform/http/private-reviews.ts';
import { ServerBusy } from '../../platform/http/retry-after.ts';
import type { PrepareDeps } from './libraries.ts';

const parallelDownloads = 6;

/** The archives of repositories by their addresses, for several links to share. Blobs, which the browser can keep on disk. */
export type Archives = Map<string, Promise<Blob>>;

type Reach = Pick<HttpDownload, 'admit' | 'signal' | 'sendsCookies' | 'privateStoreId'>;
type Access = Pick<Reach, 'admit' | 'signal'> & { archives?: Archives };

/** The skills at an address. Without `admit` the user has chosen it, and it is read with the cookies that private ones need. */
export async function downloadPackages(
  deps: PrepareDeps,
  typed: string,
  { admit, signal, archives = new Map() }: Access = {},
): Promise<FoundPackage[]> {
  const address = toWebAddress(typed);
  const sendsCookies = !admit;
  // A private tab's link stays private at every address that stands for it.
  const privateStoreId = sendsCookies ? (await findPrivateReview(address.href))?.storeId : undefined;
  const reach = { admit, signal, sendsCookies, privateStoreId };
  let firstFailure: unknown;
  for (const candidate of downloadsFor(address, sendsCookies)) {
    const { url, within } = candidate;
    try {
      if (within === undefined) return await downloadOne(deps, candidate, reach);
      const archive = archives.get(url) ?? downloadEntry(url, reach).then(({ bytes }) => new Blob([bytes]));
      archives.set(url, archive);
      return await deps.toolbox('openArchive', { archive: await archive, within });
    } catch (error) {
      if (!(error instanceof HostError) || error.code !== 'download_failed' || error instanceof ServerBusy) throw error;
      firstFailure ??= error;
    }
  }
  throw firstFailure;
}

async function downloadEntry(url: string, reach: Reach): Promise<Downloaded> {
  const countBytes = byteLimit(limits.skillDownloadBytes, 'A download of skills');
  const entry = await download({ url, subject: url, ...reach, countBytes });
  assertNoWebPage(entry.url, entry.bytes);
  return entry;
}

async function downloadOne({ toolbox }: PrepareDeps, { url, isBase }: Download, reach: Reach): Promise<FoundPackage[]> {
  const entry = await downloadEntry(url, reach);
  if (String.fromCharCode(...entry.bytes.subarray(0, 2)) === 'PK')
    return toolbox('openArchive', { archive: new Blob([entry.bytes]) });

  const path = entryPathFor(new URL(entry.url).pathname.split('/').at(-1) ?? '');
  const text = decodeUtf8(path, entry.bytes);
  const listed = await toolbox('readListedPaths', { path, text });
  assertPackageSize([entry.bytes.length, ...listed.map(() => 0)]);

  // One failure ends the other downloads.
  const all = new AbortController();
  const signal = AbortSignal.any(reach.signal ? [all.signal, reach.signal] : [all.signal]);
  const countListed = byteLimit(limits.skillBytes, 'A skill');
  const others = await pLimit(parallelDownloads)
    .map(listed, async (listedPath) => {
      const { href } = new URL(listedPath.split('/').map(encodeURIComponent).join('/'), isBase ? url : entry.url);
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
