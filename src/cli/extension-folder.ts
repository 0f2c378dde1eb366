import { cp, mkdir, mkdtemp, readdir, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { name, version } from '../../manifest.json';
import { commandPath } from '../core/pages.ts';
import { compareUserscriptVersions } from '../core/userscript/version.ts';
import { ownCommand } from './command.ts';

/** Beside the built command. */
export const builtExtensionDir = fileURLToPath(new URL('../extension', import.meta.url));

/** Makes `given` hold the built extension and nothing else. Gives its real path, from which the browser makes the id. */
export async function copyExtension(given: string): Promise<string> {
  const folder = await realPathOf(given);
  if (folder === (await realpath(builtExtensionDir))) return folder;
  await assertReplaceable(folder);

  // Beside the folder, as a rename cannot cross file systems.
  await mkdir(dirname(folder), { recursive: true });
  const staging = await mkdtemp(`${folder}.part-`);
  const [next, previous] = [join(staging, 'next'), join(staging, 'previous')];
  try {
    await cp(builtExtensionDir, next, { recursive: true, dereference: true });
    await writeFile(join(next, commandPath), JSON.stringify(ownCommand()));
    await rename(folder, previous).catch(ignoreMissing);
    await rename(next, folder).catch(async (error: unknown) => {
      await rename(previous, folder).catch(ignoreMissing);
      throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
  return folder;
}

/** With every link followed, also where the end of the path does not exist yet. */
export async function realPathOf(given: string): Promise<string> {
  const path = resolve(given);
  const real = await realpath(path).catch(ignoreMissing);
  return real ?? (dirname(path) === path ? path : join(await realPathOf(dirname(path)), basename(path)));
}

async function assertReplaceable(folder: string): Promise<void> {
  const files = await readdir(folder).catch(ignoreMissing);
  if (!files?.length) return;
  const held: { name?: unknown; version?: unknown } | null = await readFile(join(folder, 'manifest.json'), 'utf8')
    .then((text) => JSON.parse(text))
    .catch(() => null);
  // A clone has our manifest too.
  if (held?.name !== name || files.includes('package.json'))
    throw new Error(`${folder} holds something other than the built extension, so it was left as it is.`);
  if (compareUserscriptVersions(String(held.version), version) > 0) {
    throw new Error(
      `${folder} holds ${name} ${held.version}, whose data ${version} may not be able to read. Update this command first.`,
    );
  }
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
