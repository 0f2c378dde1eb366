import type { Bytes } from '../../../core/digest.ts';
import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import { bundledDataPath } from '../../../core/skill/bundled.ts';
import { ownUrl } from '../../platform/extension.ts';

/** A file that a bundled library asks for while it runs. No other file of the extension can be read so. */
export async function readBundledData(url: string): Promise<Bytes> {
  const path = bundledDataPath(url);
  const response = path && (await fetch(ownUrl(path)).catch(() => undefined));
  if (!response) throw new HostError('not_found', `No bundled library has the file "${excerpt(url)}".`);
  return response.bytes();
}
