import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import * as z from '../../core/zod.ts';
import { builtExtensionDir, copyExtension, realPathOf } from '../extension-folder.ts';
import { writeWhole } from '../write-whole.ts';

/**
 * The browser makes an unpacked extension's id from the real path of its folder, and keeps its data under that id.
 * So a profile must load the extension from one path for life, wherever the package goes.
 */

const ownFolderName = 'skillmonkey-extension';
/** Holds the path, so that a choice among several of the browser's records is made only once. */
const noteName = 'skillmonkey-extension.txt';

/** Chromium records what `--load-extension` names as from the command line, and after a reload as unpacked. */
const locations = { unpacked: 4, commandLine: 8 };
const preferencesSchema = z.object({ extensions: z.object({ settings: z.record(z.string(), z.unknown()) }) });
const recordSchema = z.object({
  path: z.string().check(z.regex(/[\\/](dist[\\/]|skillmonkey-)extension$/)),
  location: z.enum(locations),
  last_update_time: z.string(),
  granted_permissions: z.object({ api: z.array(z.unknown()) }),
});

/** Brings the profile's folder up to this package's extension, and gives its path. */
export async function prepareProfileExtension(profileDir: string): Promise<string> {
  const note = join(profileDir, noteName);
  const used = (await readFile(note, 'utf8').catch(() => '')).trim() || (await findRecordedFolder(profileDir));
  const folder = used ? await renew(used) : await copyExtension(join(profileDir, ownFolderName));
  await writeWhole(note, `${folder}\n`);
  return folder;
}

async function renew(folder: string): Promise<string> {
  try {
    const real = await realPathOf(folder);
    if (real !== folder) throw new Error(`A link now leads from there to ${real}, which would be another extension.`);
    return await copyExtension(folder);
  } catch (cause) {
    const advice = 'Mend that to keep the data, or begin anew with another --profile.';
    throw new Error(`This profile's data is tied to the folder ${folder}. ${messageOf(cause)} ${advice}`, { cause });
  }
}

/** Up to 0.2.0, `start` loaded the package's own folder and left no note. Of several: this package's, else the latest. */
async function findRecordedFolder(profileDir: string): Promise<string | undefined> {
  // Which of the two has the extensions depends on the operating system.
  const files = ['Preferences', 'Secure Preferences'].map((name) => join(profileDir, 'Default', name));
  const paths = (await Promise.all(files.map(readRecords)))
    .flat()
    .flatMap((record) => recordSchema.safeParse(record).data ?? [])
    .filter(({ granted_permissions: { api } }) => api.includes('userScripts') && api.includes('debugger'))
    .sort((a, b) => Number(b.last_update_time) - Number(a.last_update_time))
    .map(({ path }) => path);
  const own = await realPathOf(builtExtensionDir);
  return paths.includes(own) ? own : paths[0];
}

async function readRecords(file: string): Promise<unknown[]> {
  try {
    return Object.values(
      preferencesSchema.safeParse(JSON.parse(await readFile(file, 'utf8'))).data?.extensions.settings ?? {},
    );
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return [];
    // To go on would tie the profile to a new folder, and hide its data.
    throw new Error(`${file}: ${messageOf(cause)}`, { cause });
  }
}
