import * as z from '../zod.ts';

const lintErrorSchema = z.object({
  line: z.number(),
  column: z.number(),
  from: z.number(),
  to: z.number(),
  message: z.string(),
});

/** What is being edited. Five methods of `ScriptEditorProvider` are synchronous, so a tool gets all of it at its start. */
export const editorSnapshotSchema = z.object({
  scriptName: z.string(),
  /** The text of each file, or null where it is not text. */
  files: z.array(z.tuple([z.string(), z.nullable(z.string())])),
  lintErrors: z.record(z.string(), z.array(lintErrorSchema)),
  /** A userscript is one file. */
  takesNewFiles: z.boolean(),
});

export type EditorSnapshot = z.infer<typeof editorSnapshotSchema>;

/** The arguments of a run of a tool. */
export interface ToolCall {
  params: Record<string, unknown>;
  editor?: EditorSnapshot;
  /** Runs the calls of its test functions, and not the tool. */
  isTest?: boolean;
}

/** A text that a tool proposes for a file. */
export const diffSchema = z.object({ path: z.string(), proposed: z.string() });

export type Diff = z.infer<typeof diffSchema>;

/** What such a run gives. */
export const toolOutcomeSchema = z.object({
  result: z.unknown(),
  edits: z.array(z.tuple([z.string(), z.string()])),
});

export type ToolOutcome = z.infer<typeof toolOutcomeSchema>;

/** The result of a test is a list of these. */
export const testCallSchema = z.object({
  of: z.string(),
  args: z.array(z.unknown()),
  result: z.optional(z.unknown()),
  error: z.optional(z.string()),
});

export type TestCall = z.infer<typeof testCallSchema>;
