import { type Bytes, sha256 } from '../../../core/digest.ts';
import { at } from '../../../core/errors.ts';
import { limits } from '../../../core/limits.ts';
import { excerpt } from '../../../core/lines.ts';
import type { UserscriptMetadata } from '../../../core/userscript/model.ts';
import { byteLimit, download } from '../../platform/http/download.ts';
import { assertIntegrity, assertJavaScript } from '../../platform/http/download-checks.ts';
import type { StoredAsset } from '../../store/database.ts';
import type { UserscriptDeps } from './deps.ts';

export type Asset = StoredAsset & { bytes: Bytes };

export interface AssetOrigin {
  file: string;
  /** Relative addresses start from here. */
  baseUrl: string;
  /** Used instead of a download. */
  atHand: readonly Asset[];
}

/** Gets and checks every `@require` and `@resource`, without cookies. */
export async function gatherAssets(
  { toolbox }: UserscriptDeps,
  { assets }: UserscriptMetadata,
  { file, baseUrl, atHand }: AssetOrigin,
): Promise<Asset[]> {
  const countBytes = byteLimit(limits.assetBytes, 'The libraries and resources of a userscript');
  const gathering = new AbortController();

  async function gather({ url, line, name }: UserscriptMetadata['assets'][number]): Promise<Asset> {
    const subject = at({ file, line }, `@${name === undefined ? 'require' : 'resource'} ${excerpt(url, 200)}`);
    const address = URL.parse(url, baseUrl || undefined)?.href ?? url;
    // Other managers cache a file under its address without the hash.
    const known =
      atHand.find((asset) => asset.url === url) ?? atHand.find((asset) => asset.url === address.split('#')[0]);
    const { bytes, mimeType } =
      known ?? (await download({ url: address, subject, signal: gathering.signal, countBytes }));
    if (URL.canParse(address)) await assertIntegrity(subject, address, bytes);
    if (name === undefined) await assertJavaScript(toolbox, subject, bytes);
    return { url, mimeType, bytes, digest: await sha256(bytes) };
  }

  return Promise.all(assets.map(gather)).finally(() => gathering.abort());
}

export function withoutBytes(assets: readonly Asset[]): StoredAsset[] {
  return assets.map(({ url, mimeType, digest }) => ({ url, mimeType, digest }));
}
