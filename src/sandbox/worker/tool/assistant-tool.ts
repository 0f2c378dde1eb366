import { unsupportedError } from './unsupported.ts';

export type Registration = 'registerExecuteTool' | 'registerApprovalRequest' | 'registerExecuteToolWithApproval';

type ToolFunction = (...args: unknown[]) => unknown;

/** What one call knows of its tool. */
export interface ToolState {
  /** The `AssistantTool` global. */
  api: { onCancel?: (() => unknown) | null };
  registered: Map<Registration, ToolFunction>;
  /** The calls of test functions. They are only noted, as published files leave them in. */
  testCalls: { of: Registration; args: unknown[] }[];
  isCancelled: boolean;
}

export function createToolState(report: unknown): ToolState {
  const stored = new Map<string, string | undefined>();
  const registrar = (of: Registration) => (action: ToolFunction) => {
    if (typeof action !== 'function') throw new TypeError(`AssistantTool.${of} takes a function.`);
    state.registered.set(of, action);
    return (...args: unknown[]): void => void state.testCalls.push({ of, args });
  };

  const api = {
    registerExecuteTool: registrar('registerExecuteTool'),
    registerApprovalRequest: registrar('registerApprovalRequest'),
    registerExecuteToolWithApproval: registrar('registerExecuteToolWithApproval'),
    registerUIView(): never {
      throw unsupportedError('AssistantTool.registerUIView');
    },
    report,
    onCancel: null,
    get isCancelled(): boolean {
      return state.isCancelled;
    },
    getState: (key: string): unknown => JSON.parse(stored.get(key) ?? 'null'),
    setState: (key: string, value: unknown): void => void stored.set(key, JSON.stringify(value)),
    removeState: (key: string): void => void stored.delete(key),
    clearState: (): void => stored.clear(),
  };
  const state: ToolState = { api, registered: new Map(), testCalls: [], isCancelled: false };
  return state;
}
