import type { Files } from '../archive.ts';
import type { Bytes } from '../digest.ts';
import { HostError, messageOf } from '../errors.ts';
import type { UserscriptMetadata } from '../userscript/model.ts';
import { decodeUtf8 } from '../utf8.ts';
import * as z from '../zod.ts';
import { type CachedFile, type ForeignScript, planForeign, readCached } from './foreign-scripts.ts';
import type { ImportPlan, PlanItem } from './import-plan.ts';
import { lenient, readJson, readJsonFile, section, table } from './read-json.ts';
import { configSchema, planConfig, selfMetaSchema, withSelfMeta } from './scriptcat.ts';
import { generalSettingsSchema, optionsSchema, planGeneralSettings, readOptions } from './tampermonkey-options.ts';
import { readTypedValues } from './typed-values.ts';

const { text, flag, number } = lenient;

const storageSchema = section({ data: z.nullish(table) });
const optionsFileSchema = z.object({
  options: optionsSchema,
  settings: section({ enabled: flag, position: number, checkUpdate: flag }),
  meta: section({ file_url: text, sc_uuid: text }),
  selfMeta: selfMetaSchema,
});
const cacheEntrySchema = z.object({ url: z.string(), mimetype: text });

const jsonBackupSchema = z.object({
  scripts: z.array(z.looseObject({ name: text })),
  settings: z.catch(generalSettingsSchema, generalSettingsSchema.parse({})),
});
const list = z.catch(z.array(z.unknown()), []);
const jsonScriptSchema = z.object({
  ...{ options: optionsSchema, storage: storageSchema, enabled: flag, position: number },
  // The oldest exports have `update_url`.
  ...{ file_url: text, update_url: text, requires: list, resources: list },
});
const jsonCacheEntrySchema = z.object({ meta: cacheEntrySchema, source: z.string() });

/** ScriptCat's backups have this layout too. */
export function planTampermonkeyZip(files: Files): ImportPlan {
  const stems = [...files.keys()]
    .filter((path) => path.endsWith('.user.js') && !path.includes('.user.js-'))
    .map((path) => path.slice(0, -'.user.js'.length));
  const descriptors = new Map(stems.map((stem): [string, string[]] => [stem, []]));
  for (const path of files.keys()) {
    if (/\.(requires|resources)\.json$/.test(path))
      descriptors.get(path.slice(0, path.indexOf('.user.js-')))?.push(path);
  }
  const hasConfig = [...files.keys()].some(isScriptCatConfig);
  let isScriptCat = hasConfig;

  function readDetails(stem: string, metadata: UserscriptMetadata): ForeignScript {
    const { options, settings, meta, selfMeta } = readJsonFile(files, `${stem}.options.json`, optionsFileSchema);
    const isTheirs = hasConfig || meta.sc_uuid !== '';
    isScriptCat ||= isTheirs;
    // ScriptCat writes `check_for_updates: false` for every script, whatever it does.
    const check_for_updates = settings.checkUpdate ?? (isTheirs ? true : options.check_for_updates);
    const common = readOptions({ ...options, check_for_updates }, metadata);
    const own = isTheirs ? withSelfMeta(common.settings, selfMeta, metadata) : { settings: common.settings, notes: [] };
    return {
      enabled: settings.enabled,
      position: settings.position,
      installUrl: meta.file_url,
      isEdited: common.isEdited,
      settings: own.settings,
      notes: [...common.notes, ...own.notes],
      values: readTypedValues(readJsonFile(files, `${stem}.storage.json`, storageSchema).data ?? {}),
      assets: readCached(descriptors.get(stem) ?? [], (path) => {
        const { url, mimetype } = readJsonFile(files, path, cacheEntrySchema);
        return { url, mimeType: mimetype, bytes: files.get(path.replace(/\.\w+\.json$/, '')) };
      }),
    };
  }

  const scripts = planForeign(
    stems.map((stem) => ({
      label: `${stem}.user.js`,
      readCode: () => decodeUtf8(`${stem}.user.js`, files.get(`${stem}.user.js`)),
      readDetails: (metadata) => readDetails(stem, metadata),
    })),
  );
  const others = [...files.keys()].flatMap((path) => planOtherFile(files, path));
  return { source: isScriptCat ? 'ScriptCat' : 'Tampermonkey', items: [...others, ...scripts] };
}

const isScriptCatConfig = (path: string): boolean => path.endsWith('scriptcat-config.json');

function planOtherFile(files: Files, path: string): PlanItem[] {
  const unreadable = (reason: string): PlanItem[] => [{ kind: 'unreadable', label: path, reason }];
  if (path.endsWith('.user.sub.js'))
    return unreadable('Subscriptions are not supported. Their scripts are imported one by one.');
  try {
    if (isScriptCatConfig(path)) return planConfig(readJsonFile(files, path, configSchema));
    return /(^|\/)Tampermonkey\.global\.json$/.test(path)
      ? planGeneralSettings(readJsonFile(files, path, generalSettingsSchema))
      : [];
  } catch (error) {
    return unreadable(messageOf(error));
  }
}

export function planTampermonkeyJson(name: string, json: string): ImportPlan {
  const { scripts, settings } = readJson(name, json, jsonBackupSchema);
  const sources = scripts.map((script) => ({
    label: script.name,
    readCode(): string {
      if (typeof script.source !== 'string') throw new HostError('invalid_file', 'The backup has no code for it.');
      return decodeUtf8(script.name, toBytes(atob(script.source)));
    },
    readDetails(metadata: UserscriptMetadata): ForeignScript {
      const { options, storage, enabled, position, requires, resources, ...urls } = jsonScriptSchema.parse(script);
      return {
        ...readOptions(options, metadata),
        enabled,
        position,
        installUrl: urls.file_url || urls.update_url,
        values: readTypedValues(storage.data ?? {}),
        assets: [...readCached(requires, readRequire), ...readCached(resources, readResource)],
      };
    },
  }));
  return { source: 'Tampermonkey', items: [...planGeneralSettings(settings), ...planForeign(sources)] };
}

const toBytes = (binary: string): Bytes => Uint8Array.from(binary, (character) => character.charCodeAt(0));

function readRequire(entry: unknown): CachedFile {
  const { meta, source } = jsonCacheEntrySchema.parse(entry);
  return { url: meta.url, mimeType: meta.mimetype, bytes: toBytes(atob(source)) };
}

/** Each byte of a resource is taken as a character, and that text is stored as UTF-8. What cannot be such a text is the file itself. */
function readResource(entry: unknown): CachedFile {
  const file = readRequire(entry);
  // Bytes that are not UTF-8 become U+FFFD.
  const binary = new TextDecoder('utf-8', { ignoreBOM: true }).decode(file.bytes);
  return /[\u0100-\uffff]/.test(binary) ? file : { ...file, bytes: toBytes(binary) };
}
