import type { Files } from '../archive.ts';
import { HostError } from '../errors.ts';
import { mimeTypeOf } from '../mime-type.ts';
import { defaultSettings } from '../userscript/effective.ts';
import type { UserscriptMetadata } from '../userscript/model.ts';
import { decodeUtf8 } from '../utf8.ts';
import * as z from '../zod.ts';
import { type ForeignScript, type ForeignSource, hasNoRule, planForeign, readCached } from './foreign-scripts.ts';
import type { ImportPlan } from './import-plan.ts';
import { lenient, readJsonFile, table } from './read-json.ts';

/** Greasemonkey 4 gives each script a folder, with its code, its cached files and up to three hidden JSON files. */

export const detailsFile = '.gm.json';

const { texts, text, flag } = lenient;
const detailsSchema = z.object({
  ...{ enabled: flag, downloadUrl: text },
  ...{ userIncludes: texts, userExcludes: texts, userMatches: texts },
});

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

export function planGreasemonkey(files: Files): ImportPlan {
  const paths = [...files.keys()];
  const folders = new Set(paths.filter((path) => path === folderOf(path) + detailsFile).map(folderOf));
  // A slash in a script's name puts its code further down.
  const ownerOf = (path: string): string | undefined => {
    const folder = folderOf(path);
    if (folders.has(folder)) return folder;
    return folder === '' ? undefined : ownerOf(folder.slice(0, -1));
  };
  const members = new Map([undefined, ...folders].map((folder): [string | undefined, string[]] => [folder, []]));
  for (const path of paths) members.get(ownerOf(path))?.push(path);
  const loose = (members.get(undefined) ?? [])
    .filter((path) => path.endsWith('.user.js'))
    .map((path) => ({ label: path, readCode: () => decodeUtf8(path, files.get(path)), readDetails: () => ({}) }));
  const sources = [...folders].map((folder) => toSource(files, folder, members.get(folder) ?? []));
  return { source: 'Greasemonkey', items: planForeign([...sources, ...loose]) };
}

function toSource(files: Files, folder: string, paths: string[]): ForeignSource {
  const cached = listCached(files, folder);
  return {
    label: folder.slice(0, -1) || detailsFile,
    readCode(): string {
      const path = findCode(files, paths, cached);
      return decodeUtf8(path, files.get(path));
    },
    readDetails(metadata: UserscriptMetadata): ForeignScript {
      const details = readJsonFile(files, folder + detailsFile, detailsSchema);
      const settings = defaultSettings();
      const rules = { matches: details.userMatches, includes: details.userIncludes, excludes: details.userExcludes };
      const values = readJsonFile(files, `${folder}.stored.json`, table);
      return {
        enabled: details.enabled,
        installUrl: details.downloadUrl,
        settings: {
          ...settings,
          added: {
            ...settings.added,
            ...rules,
            includes: hasNoRule(metadata) ? ['*', ...rules.includes] : rules.includes,
          },
        },
        values: Object.entries(values).map(([key, value]) => [key, JSON.stringify(value)]),
        assets: readCached(cached, ([url, path]) => ({ url, mimeType: mimeTypeOf(path), bytes: files.get(path) })),
      };
    },
  };
}

/** Its paths start at the archive's root, which moves when a backup is packed again. Without the list, the files are downloaded. */
function listCached(files: Files, folder: string): [url: string, path: string][] {
  try {
    const paths = readJsonFile(files, `${folder}.files.json`, z.record(z.string(), z.string()));
    return Object.entries(paths).map(([url, path]) => [url, folder + path.slice(folderOf(path).length).normalize()]);
  } catch {
    return [];
  }
}

/** The code is named after the end of its address, which can be anything, and a library may be a userscript too. */
function findCode(files: Files, paths: string[], cached: [url: string, path: string][]): string {
  const others = paths.filter((path) => !cached.some(([, own]) => own === path) && !/(^|\/)\.\w+\.json$/.test(path));
  const found =
    others.find((path) => path.endsWith('.user.js')) ??
    others.find((path) => new TextDecoder().decode(files.get(path)).includes('==UserScript=='));
  if (found === undefined) throw new HostError('invalid_file', 'The backup has no code for it.');
  return found;
}
