import type { Call } from '../../../core/api/contract.ts';
import type { toolApis } from '../../../core/api/tool-apis.ts';
import type { ToolPrompt } from '../../../core/approval.ts';
import type { TestCall, ToolCall, ToolOutcome } from '../../../core/protocol/tool.ts';
import type { Host } from '../../../core/protocol/worker.ts';
import type { Tool } from '../../../core/skill/model.ts';
import { createToolState, type Registration, type ToolState } from './assistant-tool.ts';
import { createEditor } from './editor-provider.ts';
import { createScriptingModule, linkModules } from './modules.ts';
import { createStorage } from './storage.ts';
import { deviceGlobals, unsupported, withUnsupportedRest } from './unsupported.ts';

/** Runs an Assistant Tool. It keeps to the phases for the tool's sake: the gate enforces them by itself. */

interface ToolDeps {
  name: string;
  host: Host;
  /** The facades of the value grants, if the tool uses `Storage`. */
  valueApis: unknown;
  report: unknown;
}

export function loadTool(
  tool: Tool,
  { name, host, valueApis, report }: ToolDeps,
): (call: ToolCall) => Promise<ToolOutcome> {
  const call = host.call as Call<typeof toolApis>;
  let state: ToolState;
  let isAsking = false;
  function mayStore(): boolean {
    if (isAsking) console.warn('Storage cannot be changed before the user has approved, so this change is dropped.');
    return !isAsking;
  }
  const Storage = withUnsupportedRest('Storage.', createStorage(valueApis, mayStore));
  Object.assign(self, { Storage, ...Object.fromEntries(deviceGlobals.map((api) => [api, unsupported(api)])) });
  const evaluate = linkModules(tool.modules, createScriptingModule(name, Storage));

  host.onEvent(async (event) => {
    if ((event as { type: string }).type !== 'cancel' || state.isCancelled) return;
    state.isCancelled = true;
    const note = state.api.onCancel?.();
    if (typeof note === 'string') await call('tool.noteCancel', note);
  });

  function registered(of: Registration): (...args: unknown[]) => unknown {
    const action = state.registered.get(of);
    if (action) return action;
    throw new Error(
      `The tool never calls AssistantTool.${of}, which "requireApproval": ${tool.requireApproval} needs.`,
    );
  }

  async function run(params: unknown, editor: unknown): Promise<unknown> {
    if (!tool.requireApproval) return registered('registerExecuteTool')(params, editor);
    const execute = registered('registerExecuteToolWithApproval');
    const given = await registered('registerApprovalRequest')(structuredClone(params), editor);
    const { prompt, preview } = readPrompt(given);
    const action = await call('tool.ask', prompt, { onProgress: () => Promise.try(preview).catch(console.error) });
    isAsking = false;
    return execute(params, action, editor);
  }

  async function test(editor: unknown): Promise<TestCall[]> {
    const calls: TestCall[] = [];
    for (const { of, args } of state.testCalls) {
      isAsking = of === 'registerApprovalRequest';
      await call('tool.begin', { isAsking });
      const own = of === 'registerExecuteToolWithApproval' ? [args[0], args[1]] : [args[0]];
      const shown = asJson(own) as unknown[];
      try {
        calls.push({ of, args: shown, result: asJson(await registered(of)(...own, editor)) });
      } catch (error) {
        calls.push({ of, args: shown, error: String(error) });
      }
    }
    return calls;
  }

  return async ({ params, editor: snapshot, isTest }) => {
    state = createToolState(report);
    isAsking = tool.requireApproval;
    Object.assign(self, { AssistantTool: state.api });
    const showDiff = (path: string, proposed: string): void => void call('tool.showDiff', { path, proposed });
    const editor = snapshot && createEditor(snapshot, { mayWrite: () => !isAsking, showDiff });

    await call('tool.begin', { isAsking });
    await evaluate();
    const result = isTest ? await test(editor?.provider) : asJson(await run(params, editor?.provider));
    return { result, edits: editor?.edits() ?? [] };
  };
}

function readPrompt(given: unknown): { prompt: ToolPrompt; preview(): unknown } {
  const { message, title, primaryButtonLabel, secondaryButtonLabel, previewButton } = Object(given) as Record<
    string,
    unknown
  >;
  if (typeof message !== 'string') throw new Error('The approval request must give an object with a "message".');
  const button = Object(previewButton) as { label?: unknown; action?(): unknown };
  const textOf = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');
  return {
    prompt: {
      message,
      title: textOf(title),
      primary: textOf(primaryButtonLabel),
      secondary: textOf(secondaryButtonLabel),
      preview: textOf(button.label),
    },
    preview: () => button.action?.(),
  };
}

/** As the Scripting app passes values, so that a function in one does not sink it. */
function asJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value) ?? 'null');
}
