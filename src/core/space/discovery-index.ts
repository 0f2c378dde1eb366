import { fileError, messageOf } from '../errors.ts';
import { excerpt } from '../lines.ts';
import { decodeUtf8 } from '../utf8.ts';
import * as z from '../zod.ts';

export const indexSchemaUrl = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';
export const indexPath = '.well-known/agent-skills/index.json';

const artifactSchema = z.looseObject({
  url: z.string(),
  digest: z.string().check(z.regex(/^sha256:[\da-f]{64}$/i), z.toLowerCase()),
});

const entrySchema = z.looseObject({
  ...artifactSchema.shape,
  name: z.string(),
  type: z.enum(['skill-md', 'archive']),
  /** Our addition: the earlier archives, the oldest first. */
  history: z.catch(z.array(artifactSchema), []),
});

export type Artifact = z.infer<typeof artifactSchema>;
export type IndexEntry = z.infer<typeof entrySchema>;

export interface DiscoveryIndex {
  entries: IndexEntry[];
  /** As they were, for whoever writes the index again. */
  unread: unknown[];
  otherFields: object;
  problems: string[];
}

/** Reads an Agent Skills discovery index. One faulty entry does not sink the others. */
export function readDiscoveryIndex(file: string, bytes: Uint8Array): DiscoveryIndex {
  const { $schema, skills, ...otherFields } = Object(parseJson(file, decodeUtf8(file, bytes))) as Record<
    string,
    unknown
  >;
  if (!Array.isArray(skills)) throw fileError({ file }, 'This is no index of skills: it has no "skills" list.');
  if ($schema !== indexSchemaUrl) {
    const cause = $schema
      ? `Its "$schema" is ${excerpt(String($schema), 200)}`
      : 'It has no "$schema", and so no digests';
    throw fileError({ file }, `${cause}. Only ${indexSchemaUrl} can be read.`);
  }

  const index: DiscoveryIndex = { entries: [], unread: [], otherFields, problems: [] };
  for (const [position, given] of skills.entries()) {
    const { data, error } = entrySchema.safeParse(given);
    if (data) index.entries.push(data);
    else index.unread.push(given);
    const isOfOtherType = typeof given?.type === 'string' && !entrySchema.shape.type.safeParse(given.type).success;
    if (error && !isOfOtherType)
      index.problems.push(
        `Entry ${position + 1} of the index has no valid "${String(error.issues[0]?.path[0] ?? 'name')}".`,
      );
  }
  return index;
}

function parseJson(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = /^\s*<[!a-z]/i.test(text) ? 'it is a web page, perhaps one to sign in' : messageOf(error);
    throw fileError({ file }, `This is not JSON: ${cause}.`);
  }
}
