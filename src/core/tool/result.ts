import * as z from '../zod.ts';

const partsSchema = z.nullish(
  z.array(
    z.union([
      z.string(),
      z.object({ type: z.literal('text'), text: z.string() }),
      z.object({ type: z.literal('image'), base64: z.string(), mimeType: z.nullish(z.string()) }),
    ]),
  ),
);

/** `userParts` are for display, and `assistantParts` for a model. */
export const toolResultSchema = z
  .looseObject({
    success: z.boolean(),
    message: z.optional(z.string()),
    output: z.optional(z.looseObject({ userParts: partsSchema, assistantParts: partsSchema })),
  })
  .check(z.refine(({ message, output }) => message !== undefined || output !== undefined, { path: ['message'] }));

export type ToolResult = z.infer<typeof toolResultSchema>;

/** What a result says to a person. */
export function textOfResult({ message, output }: ToolResult): string {
  const parts = output?.userParts ?? output?.assistantParts ?? [];
  const texts = parts.flatMap((part) => (typeof part === 'string' ? part : part.type === 'text' ? part.text : []));
  return [...(message ? [message] : []), ...texts].join('\n');
}
