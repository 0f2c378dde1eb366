import * as z from '../zod.ts';

const grants = ['CAT.agent.opfs'] as const;
const byPath = z.object({ path: z.string() });
const binary = z.object({ data: z.instanceof(Blob), size: z.number(), mimeType: z.string() });

export const uploadsFolder = 'uploads';

/** Scripts call these under their grant, and the options page as the user. */
export const workspaceApis = {
  'opfs.write': {
    grants,
    summary: 'Write a file, and the folders that it needs. A base64 data: address is decoded.',
    input: byPath.extend({
      content: z.union([
        z.string(),
        z.instanceof(Blob),
        z.instanceof(ArrayBuffer),
        z.instanceof(Uint8Array<ArrayBuffer>),
      ]),
    }),
    output: byPath.extend({ size: z.number() }),
  },
  'opfs.read': {
    grants,
    summary: 'Read a file: as text in `content`, or with "blob" in `data`.',
    input: byPath.extend({ format: z.enum(['text', 'blob', 'bloburl']).default('text') }),
    output: byPath.extend({ content: z.string().optional(), ...binary.partial().shape, size: z.number() }),
  },
  'opfs.list': {
    grants,
    summary: 'List a folder by name.',
    input: z.object({ path: z.string().default('') }),
    output: z.array(z.object({ name: z.string(), type: z.enum(['file', 'directory']), size: z.number().optional() })),
  },
  'opfs.delete': {
    grants,
    summary: 'Delete a file, or a folder with all that is in it.',
    input: byPath,
    output: z.object({ success: z.literal(true) }),
  },
  'opfs.readAttachment': {
    grants,
    summary: 'Read a file that the user has uploaded, by its name.',
    input: z.object({ id: z.string() }),
    output: binary.extend({ id: z.string() }),
  },
} as const;
