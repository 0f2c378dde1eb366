import type { Bytes } from '../digest.ts';
import { messageOf } from '../errors.ts';
import { libraryPath } from '../skill/revision.ts';
import { theUser } from '../skill/source.ts';
import { defaultSettings, ruleParsers } from '../userscript/effective.ts';
import { missingFrom } from '../userscript/gains.ts';
import { parseUserscript } from '../userscript/metadata.ts';
import type { UserscriptMetadata, UserscriptSettings, ValueEntries, World } from '../userscript/model.ts';
import { codePath, sourceOfVersion } from '../userscript/revision.ts';
import type { PlanItem } from './import-plan.ts';
import type { UserscriptFields } from './model.ts';
import { quoted } from './notes.ts';

/** What another manager's backup says of one script. */
export interface ForeignScript
  extends Partial<Pick<UserscriptFields, 'enabled' | 'settings' | 'installUrl' | 'isEdited'>> {
  values?: ValueEntries;
  /** What could not be carried over. */
  notes?: string[];
  position?: number;
  assets?: { url: string; mimeType: string; content: Blob }[];
}

export interface ForeignSource {
  label: string;
  readCode(): string;
  readDetails(metadata: UserscriptMetadata): ForeignScript;
}

/** A `@require` or `@resource` as the backup holds it. */
export interface CachedFile {
  url: string;
  mimeType: string;
  bytes: Bytes | undefined;
}

export function planForeign(sources: ForeignSource[]): PlanItem[] {
  const taken = new Set<string>();
  return sources
    .map((source) => planScript(source, taken))
    .sort((a, b) => a.position - b.position)
    .map(({ item }) => item);
}

function planScript(
  { label, readCode, readDetails }: ForeignSource,
  taken: Set<string>,
): { item: PlanItem; position: number } {
  const last = Number.MAX_SAFE_INTEGER;
  try {
    const original = readCode();
    const { metadata: asSaved } = parseUserscript(label, original);
    const details = readOrNote(() => readDetails(asSaved));
    const code = withFreeName(original, asSaved, taken);
    const { metadata } = parseUserscript(label, code);
    const renamed =
      code === original ? [] : `Its name was "${asSaved.name}", which another script in the backup has too.`;
    const {
      enabled = true,
      settings: given = defaultSettings(),
      notes = [],
      installUrl = '',
      values = [],
      assets = [],
      position = last,
    } = details;
    const note = [notes, noteUnusableRules(given), renamed].flat().join(' ') || undefined;
    // Some managers list the header's tags among the user's.
    const settings = { ...given, tags: missingFrom(metadata.tags, given.tags) };
    const now = Date.now();
    const isEdited = details.isEdited === true || code !== original;
    const data = { id: '', enabled, settings, installUrl, isEdited, installtime: now, updatetime: now };
    const files = [
      { path: codePath, mimeType: undefined, content: new Blob([code]) },
      // One file may be both a library and a resource.
      ...new Map(assets.map(({ url, ...asset }) => [url, { ...asset, path: libraryPath(url) }])).values(),
    ].map(({ content, ...file }) => ({ ...file, size: content.size, read: async () => content }));
    const source = isEdited ? theUser : sourceOfVersion('import', installUrl);
    const history = [
      { arrival: { state: 'published', origin: 'import', source, createdAt: now } as const, revisionId: '', files },
    ];
    const planned = { data, history, valueCount: values.length, readValues: async () => values };
    return { item: { ...planned, kind: 'userscript', label: metadata.name, metadata, note }, position };
  } catch (error) {
    return { item: { kind: 'unreadable', label, reason: messageOf(error) }, position: last };
  }
}

/** Without its settings a script might run where the user had stopped it, so it comes switched off. */
function readOrNote(read: () => ForeignScript): ForeignScript {
  try {
    return read();
  } catch (error) {
    return {
      enabled: false,
      notes: [`${messageOf(error)} The script comes switched off, without its settings and values.`],
    };
  }
}

/** Other managers let scripts share a name, as all that keep the template's do. Here the second would replace the first. */
function withFreeName(code: string, { namespace, name }: UserscriptMetadata, taken: Set<string>): string {
  let suffix = '';
  for (let twin = 2; taken.has(`${namespace}\n${name}${suffix}`); twin++) suffix = ` (${twin})`;
  taken.add(`${namespace}\n${name}${suffix}`);
  return suffix ? code.replace(/^([ \t]*\/\/\s*@name[ \t].*\S)/im, `$1${suffix}`) : code;
}

function noteUnusableRules({ added }: UserscriptSettings): string[] {
  const unusable = Object.entries(ruleParsers).flatMap(([list, parse]) =>
    added[list as keyof typeof ruleParsers].filter((rule) => !parse(rule)),
  );
  return unusable.length > 0 ? [`These rules of yours have no effect here: ${quoted(unusable)}.`] : [];
}

/** A copy that is missing or damaged is left out. The import then downloads the file. */
export function readCached<Entry>(
  entries: Entry[],
  read: (entry: Entry) => CachedFile,
): NonNullable<ForeignScript['assets']> {
  return entries.flatMap((entry) => {
    try {
      const { bytes, ...file } = read(entry);
      return bytes ? { ...file, content: new Blob([bytes]) } : [];
    } catch {
      return [];
    }
  });
}

/** Violentmonkey and Greasemonkey run such a script everywhere. */
export function hasNoRule({ headerText }: UserscriptMetadata): boolean {
  return !/@(match|include)\s/.test(headerText);
}

/** From a value of `@inject-into` or `@sandbox`. */
export function toWorld(mode: string): World | undefined {
  if (/^(content|dom)$/i.test(mode)) return 'isolated';
  return /^(page|raw|js|javascript)$/i.test(mode) ? 'page' : undefined;
}
