import type { ListedFile } from '../archive.ts';
import { HostError, messageOf } from '../errors.ts';
import type { Arrival } from '../item.ts';
import type { Preferences } from '../preferences.ts';
import { libraryPath } from '../skill/revision.ts';
import { toNumber, toSwitch } from '../skill/scalars.ts';
import { theUser } from '../skill/source.ts';
import { defaultSettings } from '../userscript/effective.ts';
import { parseUserscript } from '../userscript/metadata.ts';
import type { UserscriptMetadata, ValueEntries } from '../userscript/model.ts';
import { codePath, sourceOfVersion } from '../userscript/revision.ts';
import * as z from '../zod.ts';
import type { BackupSpace, SkillFields, UserscriptFields } from './model.ts';

/** A revision whose files are read only when it is stored. */
export interface PlannedEntry {
  arrival: Arrival;
  /** Empty where it has not been worked out. */
  revisionId: string;
  files: { path: string; mimeType?: string; size: number; read(): Promise<Blob> }[];
}

interface PlannedItem<Fields> {
  data: Fields;
  /** The oldest first. */
  history: PlannedEntry[];
  readValues(): Promise<ValueEntries>;
}

export type PlanItem = { label: string } & (
  | ({
      kind: 'userscript';
      metadata: UserscriptMetadata;
      valueCount: number;
      note?: string;
    } & PlannedItem<UserscriptFields>)
  | ({ kind: 'skill' } & PlannedItem<SkillFields>)
  | { kind: 'space'; data: BackupSpace }
  | { kind: 'settings'; preferences: Partial<Omit<Preferences, 'approvesTools' | 'isPaused'>> }
  | { kind: 'workspace'; files: ListedFile[] }
  | { kind: 'unreadable'; reason: string }
);

/** What a backup holds, in the order in which to store it. */
export interface ImportPlan {
  source: 'Skillmonkey' | 'Tampermonkey' | 'Violentmonkey' | 'ScriptCat';
  items: PlanItem[];
}

/** What another manager's backup says of one script. */
export interface ForeignScript
  extends Partial<Pick<UserscriptFields, 'enabled' | 'settings' | 'installUrl' | 'isEdited'>> {
  values?: ValueEntries;
  /** What could not be carried over. */
  note?: string;
  position?: number;
  assets?: { url: string; mimeType: string; content: Blob }[];
}

export interface ForeignSource {
  label: string;
  readCode(): string;
  readDetails(metadata: UserscriptMetadata): ForeignScript;
}

/** Other managers leave fields out, or put null or 0 and 1 in them, so nothing optional may refuse a script. */
export const lenient = {
  texts: z.catch(z.array(z.string()), []),
  text: z.catch(z.string(), ''),
  flag: z.pipe(
    z.optional(z.unknown()),
    z.transform((value) => toSwitch(String(value))),
  ),
  number: z.pipe(z.optional(z.unknown()), z.transform(toNumber)),
};

export function readJson<T>(name: string, text: string, schema: z.ZodMiniType<T>): T {
  try {
    const parsed = schema.safeParse(JSON.parse(text));
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    throw new Error(`"${issue?.path.join('.')}": ${issue?.message}`);
  } catch (error) {
    throw new HostError('invalid_file', `${name} is damaged: ${messageOf(error)}.`);
  }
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
    const note = [details.note ?? [], renamed].flat().join(' ') || undefined;
    const {
      enabled = true,
      settings = defaultSettings(),
      installUrl = '',
      values = [],
      assets = [],
      position = last,
    } = details;
    const now = Date.now();
    const isEdited = details.isEdited === true || code !== original;
    const data = { id: '', enabled, settings, installUrl, isEdited, installtime: now, updatetime: now };
    const files = [
      { path: codePath, mimeType: undefined, content: new Blob([code]) },
      ...assets.map(({ url, ...asset }) => ({ ...asset, path: libraryPath(url) })),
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
      note: `${messageOf(error)} The script comes switched off, without its settings and values.`,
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

/** All three managers store a value as a letter for its type, then text: `sHello`, `n42`, `btrue`, `o{"a":1}`. */
export function readTypedValues(data: Record<string, unknown>): ValueEntries {
  return Object.entries(data).flatMap(([key, stored]): ValueEntries => {
    const value = typeof stored === 'string' ? readTypedValue(stored) : stored;
    return value === undefined ? [] : [[key, JSON.stringify(value)]];
  });
}

function readTypedValue(stored: string): unknown {
  const text = stored.slice(1);
  switch (stored[0]) {
    case 's':
      return text;
    case 'n':
      return Number(text);
    case 'b':
      return text === 'true';
    case 'u':
      return undefined;
    case 'o':
      return text === 'undefined' ? undefined : readJson('A stored value', text, z.unknown());
    default:
      return stored;
  }
}

export function writeTypedValue(json: string): string {
  const value: unknown = JSON.parse(json);
  return typeof value === 'object' ? `o${json}` : `${(typeof value)[0]}${value}`;
}
