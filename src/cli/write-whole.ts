import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Bytes } from '../core/digest.ts';

/** A reader finds the old file or the new one, and never a part. */
export async function writeWhole(file: string, content: Bytes | string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(`${file}.part`, content);
  await rename(`${file}.part`, file);
}
