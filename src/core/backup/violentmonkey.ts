import type { Files } from '../archive.ts';
import { runAtValues, type UserscriptMetadata } from '../userscript/model.ts';
import { decodeUtf8 } from '../utf8.ts';
import * as z from '../zod.ts';
import { type ForeignScript, type ImportPlan, lenient, planForeign, readJson, readTypedValues } from './import-plan.ts';

const { texts, text, flag, number } = lenient;
const table = z.custom<Record<string, unknown>>((value) => typeof value === 'object' && value !== null);

const indexSchema = z.object({ scripts: z.optional(table), values: z.optional(table) });

const scriptSchema = z.object({
  config: z.optional(z.object({ enabled: flag, shouldUpdate: flag })),
  // Old backups have these two in place of `config`.
  enabled: flag,
  update: flag,
  position: number,
  custom: z.pipe(
    z.transform((value) => value ?? {}),
    z.object({
      ...{ match: texts, include: texts, exclude: texts, excludeMatch: texts },
      ...{ origMatch: flag, origInclude: flag, origExclude: flag, origExcludeMatch: flag },
      ...{ runAt: text, noframes: flag, tags: text, downloadURL: text, lastInstallURL: text },
      ...{ name: text, injectInto: text, updateURL: text },
    }),
  ),
});

export function planViolentmonkey(files: Files, indexPath: string): ImportPlan {
  const folder = indexPath.slice(0, -'violentmonkey'.length);
  const index = readJson(indexPath, decodeUtf8(indexPath, files.get(indexPath)), indexSchema);
  const byComposedKey = (entries: object = {}): Map<string, unknown> =>
    new Map(Object.entries(entries).map(([key, value]) => [key.normalize(), value]));
  const [scripts, values] = [byComposedKey(index.scripts), byComposedKey(index.values)];

  function readDetails(stem: string, metadata: UserscriptMetadata): ForeignScript {
    const { config, custom, position, ...old } = scriptSchema.parse(scripts.get(stem) ?? {});
    const kept = {
      matches: custom.origMatch,
      includes: custom.origInclude,
      excludes: custom.origExclude,
      excludeMatches: custom.origExcludeMatch,
    };
    const lost = (['name', 'injectInto', 'updateURL'] as const).filter((key) => custom[key] !== '');
    // Violentmonkey runs a script without any rule everywhere.
    const hasNoRule =
      !/@(match|include)\s/.test(metadata.headerText) && custom.match.length + custom.include.length === 0;
    return {
      note:
        lost.length > 0
          ? `Your own ${lost.join(' and ')} did not come along. Set it in the script's header.`
          : undefined,
      enabled: config?.enabled ?? old.enabled,
      position,
      installUrl: custom.lastInstallURL,
      values: readTypedValues(table.parse(values.get(uriOf(metadata)) ?? {})),
      settings: {
        tags: custom.tags.split(/\s+/).filter(Boolean),
        checksUpdates: config?.shouldUpdate ?? old.update ?? true,
        updateUrl: custom.downloadURL,
        added: {
          matches: custom.match,
          includes: hasNoRule ? ['*'] : custom.include,
          excludes: custom.exclude,
          excludeMatches: custom.excludeMatch,
          connects: [],
        },
        ignored: (Object.keys(kept) as (keyof typeof kept)[]).filter((list) => kept[list] === false),
        runAt: runAtValues.find((value) => value === custom.runAt),
        noframes: custom.noframes,
      },
    };
  }

  const sources = [...files]
    .filter(([path]) => path.endsWith('.user.js'))
    .map(([path, bytes]) => ({
      label: path,
      readCode: () => decodeUtf8(path, bytes),
      readDetails: (metadata: UserscriptMetadata) =>
        readDetails(path.slice(folder.length, -'.user.js'.length), metadata),
    }));
  return { source: 'Violentmonkey', items: planForeign(sources) };
}

/** The key of a script's values. */
function uriOf({ namespace, name }: UserscriptMetadata): string {
  return `${namespace}\n${name}\n`
    .normalize()
    .replace(/[-\\/:*?"<>|%\s]/g, (character) => `-${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
