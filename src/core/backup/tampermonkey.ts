import type { Files } from '../archive.ts';
import { HostError } from '../errors.ts';
import { type RuleLists, runAtValues, type UserscriptSettings } from '../userscript/model.ts';
import { decodeUtf8 } from '../utf8.ts';
import * as z from '../zod.ts';
import { type ForeignScript, type ImportPlan, lenient, planForeign, readJson, readTypedValues } from './import-plan.ts';

/** ScriptCat's backups have the same layout, and add `selfMeta` and `checkUpdate`. */

const { texts, text, flag, number } = lenient;
const section = <Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniType<z.infer<z.ZodMiniObject<Shape>>> =>
  z.pipe(
    z.transform((value) => value ?? {}),
    z.object(shape),
  );
const headerLines = z.catch(z.optional(z.array(z.string())), undefined);

const optionsSchema = section({
  check_for_updates: flag,
  user_modified: number,
  run_at: text,
  noframes: flag,
  tags: texts,
  override: section({
    ...{ use_matches: texts, use_includes: texts, use_excludes: texts, use_connects: texts },
    ...{ merge_matches: flag, merge_includes: flag, merge_excludes: flag, merge_connects: flag },
  }),
});
const selfMetaSchema = section({
  match: headerLines,
  include: headerLines,
  exclude: headerLines,
  connect: headerLines,
  tag: texts,
  'run-at': texts,
});
const storageSchema = section({
  data: z.pipe(
    z.transform((value) => value ?? {}),
    z.custom<Record<string, unknown>>((value) => typeof value === 'object'),
  ),
});

const optionsFileSchema = z.object({
  options: optionsSchema,
  settings: section({ enabled: flag, position: number, checkUpdate: flag }),
  meta: section({ file_url: text, sc_uuid: text }),
  selfMeta: selfMetaSchema,
});
const cacheEntrySchema = z.object({ url: z.string(), mimetype: text });

const jsonBackupSchema = z.object({ scripts: z.array(z.looseObject({ name: text })) });
const jsonScriptSchema = z.object({
  options: optionsSchema,
  storage: storageSchema,
  enabled: flag,
  position: number,
  file_url: text,
});

export function planTampermonkeyZip(files: Files): ImportPlan {
  const stems = [...files.keys()]
    .filter((path) => path.endsWith('.user.js') && !path.includes('.user.js-'))
    .map((path) => path.slice(0, -'.user.js'.length));
  const descriptors = new Map(stems.map((stem): [string, string[]] => [stem, []]));
  for (const path of files.keys()) {
    if (/\.(requires|resources)\.json$/.test(path))
      descriptors.get(path.slice(0, path.indexOf('.user.js-')))?.push(path);
  }
  const read = <T>(path: string, schema: z.ZodMiniType<T>): T =>
    readJson(path, files.has(path) ? decodeUtf8(path, files.get(path)) : '{}', schema);
  let isScriptCat = [...files.keys()].some((path) => path.endsWith('scriptcat-config.json'));

  function readDetails(stem: string): ForeignScript {
    const { options, settings, meta, selfMeta } = read(`${stem}.options.json`, optionsFileSchema);
    isScriptCat ||= meta.sc_uuid !== '';
    const assets = (descriptors.get(stem) ?? []).flatMap((path) => {
      const { url, mimetype } = read(path, cacheEntrySchema);
      const bytes = files.get(path.replace(/\.\w+\.json$/, ''));
      return bytes ? { url, mimeType: mimetype, content: new Blob([bytes]) } : [];
    });
    return {
      enabled: settings.enabled,
      position: settings.position,
      installUrl: meta.file_url,
      isEdited: Boolean(options.user_modified),
      settings: withSelfMeta(
        toSettings({ ...options, check_for_updates: settings.checkUpdate ?? options.check_for_updates }),
        selfMeta,
      ),
      values: readTypedValues(read(`${stem}.storage.json`, storageSchema).data),
      assets,
    };
  }

  const items = planForeign(
    stems.map((stem) => ({
      label: `${stem}.user.js`,
      readCode: () => decodeUtf8(`${stem}.user.js`, files.get(`${stem}.user.js`)),
      readDetails: () => readDetails(stem),
    })),
  );
  for (const label of files.keys()) {
    if (label.endsWith('.user.sub.js'))
      items.push({
        kind: 'unreadable',
        label,
        reason: 'Subscriptions are not supported. Their scripts are imported one by one.',
      });
  }
  return { source: isScriptCat ? 'ScriptCat' : 'Tampermonkey', items };
}

export function planTampermonkeyJson(name: string, json: string): ImportPlan {
  const sources = readJson(name, json, jsonBackupSchema).scripts.map((script) => ({
    label: script.name,
    readCode(): string {
      if (typeof script.source !== 'string') throw new HostError('invalid_file', 'The backup has no code for it.');
      return decodeUtf8(
        script.name,
        Uint8Array.from(atob(script.source), (character) => character.charCodeAt(0)),
      );
    },
    readDetails(): ForeignScript {
      const { options, storage, enabled, position, file_url } = jsonScriptSchema.parse(script);
      return {
        enabled,
        position,
        installUrl: file_url,
        isEdited: Boolean(options.user_modified),
        settings: toSettings(options),
        values: readTypedValues(storage.data),
      };
    },
  }));
  return { source: 'Tampermonkey', items: planForeign(sources) };
}

function toSettings({
  override,
  tags,
  check_for_updates = true,
  run_at,
  noframes,
}: z.infer<typeof optionsSchema>): UserscriptSettings {
  const lists = ['matches', 'includes', 'excludes', 'connects'] as const;
  const added = {
    matches: override.use_matches,
    includes: override.use_includes,
    excludes: override.use_excludes,
    excludeMatches: [],
    connects: override.use_connects,
  };
  return {
    tags,
    checksUpdates: check_for_updates,
    updateUrl: '',
    added,
    ignored: lists.filter((list) => override[`merge_${list}`] === false),
    runAt: runAtValues.find((value) => value === run_at),
    noframes,
  };
}

/** Each list that the user has changed in ScriptCat takes the place of the header's. */
function withSelfMeta(settings: UserscriptSettings, selfMeta: z.infer<typeof selfMetaSchema>): UserscriptSettings {
  const replaced: [keyof RuleLists, string[] | undefined][] = [
    ['matches', selfMeta.match],
    ['includes', selfMeta.include],
    ['excludes', selfMeta.exclude],
    ['connects', selfMeta.connect],
  ];
  const given = replaced.filter(([, lines]) => lines !== undefined);
  return {
    ...settings,
    added: { ...settings.added, ...Object.fromEntries(given) },
    ignored: [...new Set([...settings.ignored, ...given.map(([list]) => list)])],
    tags: [...new Set([...settings.tags, ...selfMeta.tag])],
    runAt: runAtValues.find((value) => value === selfMeta['run-at'][0]) ?? settings.runAt,
  };
}
