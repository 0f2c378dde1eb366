import { fromWire, HostError } from '../../../core/errors.ts';
import { type ToolCall, type ToolOutcome, testCallSchema, toolOutcomeSchema } from '../../../core/protocol/tool.ts';
import type { SkillScript, Tool } from '../../../core/skill/model.ts';
import { type ToolResult, toolResultSchema } from '../../../core/tool/result.ts';
import * as z from '../../../core/zod.ts';
import { ToolRun } from './tool-run.ts';

/** What only the editor gives a tool. */
export type EditorRequest = Omit<ToolCall, 'params'> & {
  showDiff?: ToolRun['showDiff'];
  onEdits?(edits: ToolOutcome['edits']): void;
};

export function assertRightPlace({ name, tool }: SkillScript, { editor }: EditorRequest): void {
  if (!tool?.scriptEditorOnly || editor) return;
  throw new HostError(
    'unsupported',
    `The tool "${name}" works on the files in the editor, so it runs only from the editor's Tools menu (scriptEditorOnly).`,
  );
}

/** A malformed result is thrown, like any other fault of the tool, so that the run log has it. */
export async function runTool(
  tool: Tool,
  params: ToolCall['params'],
  { editor, isTest, showDiff = () => {}, onEdits }: EditorRequest,
  cancel: AbortSignal,
  execute: (call: ToolCall, run: ToolRun) => Promise<unknown>,
): Promise<unknown> {
  const call = { params, isTest, editor: tool.scriptEditorOnly ? editor : undefined };
  const run = new ToolRun(tool, call, cancel, showDiff);
  const value = await execute(call, run).finally(() => {
    if (cancel.aborted) throw run.cancelError(cancel.reason);
  });

  const { result, edits = [] } = toolOutcomeSchema.safeParse(value).data ?? {};
  if (isTest) return z.array(testCallSchema).parse(result);
  const checked = toolResultSchema.safeParse(result);
  if (checked.data?.success && run.isExecuting) onEdits?.(edits);
  if (checked.success) return result;

  const wrong = checked.error.issues[0]?.path.join('.');
  const fault = wrong ? `"${wrong}" in the tool's result is missing or of the wrong type.` : 'The tool gave no result.';
  throw fromWire({ code: 'script_error', message: `${fault} It must give {success, message} or {success, output}.` });
}

/** A tool's fault is its result. The stack stays in the run log. */
export function asFailure(error: unknown): ToolResult {
  if (!(error instanceof HostError) || error.code !== 'script_error') throw error;
  return { success: false, message: error.message || `The tool threw ${error.name}.` };
}
