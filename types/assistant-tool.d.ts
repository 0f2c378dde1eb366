type AssistantToolPart = string | { type: 'text'; text: string } | { type: 'image'; base64: string; mimeType?: string };

type AssistantToolResult =
  | { success: boolean; message: string }
  | { success: boolean; output: { userParts?: AssistantToolPart[]; assistantParts?: AssistantToolPart[] } };

interface AssistantToolPrompt {
  message: string;
  title?: string;
  primaryButtonLabel?: string;
  secondaryButtonLabel?: string;
  previewButton?: { label: string; action(): void };
}

interface AssistantToolAction {
  primaryConfirmed: boolean;
  secondaryConfirmed: boolean;
}

/** The unsaved files of the editor. Edits land once the tool has succeeded. */
interface ScriptEditorProvider {
  readonly scriptName: string;
  exists(path: string): boolean;
  getAllFolders(): string[];
  getAllFiles(): string[];
  getLintErrors(): Record<string, { line: number; column: number; from: number; to: number; message: string }[]>;
  getFileContent(path: string): Promise<string | null>;
  updateFileContent(path: string, content: string): Promise<boolean>;
  writeToFile(path: string, content: string): Promise<boolean>;
  insertContent(path: string, edits: { startLine: number; content: string }[]): Promise<boolean>;
  replaceInFile(
    path: string,
    edits: (
      | { startLine: number; content: string }
      | {
          existingBlock: string;
          newBlock: string;
          contextBefore?: string;
          contextAfter?: string;
          startLineHint?: number;
        }
    )[],
  ): Promise<boolean>;
  openDiffEditor(path: string, proposed: string): void;
}

/** Each registration gives a test function. A SkillScript has only `report`. */
declare const AssistantTool: {
  registerExecuteTool<P>(
    run: (params: P, editor?: ScriptEditorProvider) => Promise<AssistantToolResult>,
  ): (params: P) => void;
  registerApprovalRequest<P>(
    ask: (params: P, editor?: ScriptEditorProvider) => Promise<AssistantToolPrompt>,
  ): (params: P) => void;
  registerExecuteToolWithApproval<P>(
    run: (params: P, action: AssistantToolAction, editor?: ScriptEditorProvider) => Promise<AssistantToolResult>,
  ): (params: P, action: AssistantToolAction) => void;
  /** A report takes the place of the one with the same id. */
  report(message: string, id?: string): void;
  onCancel: (() => string | null | undefined) | null | undefined;
  readonly isCancelled: boolean;
  getState<T>(key: string): T | null;
  setState(key: string, value: unknown): void;
  removeState(key: string): void;
  clearState(): void;
};

declare module 'bundled:*';
