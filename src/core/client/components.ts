import { base64 } from '@scure/base';
import type { Bytes } from '../digest.ts';
import { HostError, messageOf } from '../errors.ts';
import { pathIn, toSafePath } from '../skill/package-files.ts';
import * as z from '../zod.ts';

const componentSchema = z.object({
  path: z.optional(z.string()),
  name: z.optional(z.string()),
  type: z.optional(z.string()),
  content: z.nullable(z.string()),
  encoding: z.optional(z.enum(['utf-8', 'utf8', 'base64'])),
});

/** The files that a client hands over, by path. Null takes a file out. */
export function readComponents(json: string): Map<string, Bytes | null> {
  try {
    const parsed = z.array(componentSchema).safeParse(JSON.parse(json.trim() || '[]'));
    if (parsed.error) throw new Error(z.prettifyError(parsed.error));
    const files = new Map(parsed.data.map((component) => [pathOf(component), bytesOf(component)]));
    if (files.size < parsed.data.length) throw new Error('Two files have the same path');
    return files;
  } catch (error) {
    const shape = 'a JSON array such as [{"path": "scripts/run.js", "content": "…"}]';
    throw new HostError('validation', `components_json must be ${shape}. ${messageOf(error)}`);
  }
}

function pathOf({ path, name = '', type = '' }: z.infer<typeof componentSchema>): string {
  const isInFolder = path === undefined && ['script', 'reference', 'asset'].includes(type);
  return isInFolder ? pathIn(`${type}s`, name) : toSafePath(path ?? name);
}

function bytesOf({ content, encoding }: z.infer<typeof componentSchema>): Bytes | null {
  if (content === null) return null;
  return encoding === 'base64'
    ? new Uint8Array(base64.decode(content.replace(/\s/g, '')))
    : new TextEncoder().encode(content);
}
