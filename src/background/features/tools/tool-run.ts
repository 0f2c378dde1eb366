import type { ToolPrompt } from '../../../core/approval.ts';
import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import type { Diff, ToolCall } from '../../../core/protocol/tool.ts';
import type { Tool } from '../../../core/skill/model.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { Caller, RunIdentity } from '../caller.ts';

/** How long a cancelled tool has to tidy up before it is terminated. */
const graceMs = 1000;

/**
 * The phases of one run of an Assistant Tool, which the gate goes by.
 *
 *   asking     Until the user has said yes to a tool with `requireApproval`. Nothing may have an effect.
 *   executing  Whatever reaches outside meets the gate, as in any run.
 *   cancelled  It may still store values, for a moment.
 */
export class ToolRun {
  readonly #tool: Tool;
  readonly #call: ToolCall;
  readonly #end = new AbortController();
  readonly showDiff: (diff: Diff) => void;
  #phase: 'asking' | 'executing' | 'cancelled';
  #sendCancel: (() => void) | undefined;
  #cancelNote = '';

  constructor(tool: Tool, call: ToolCall, cancel: AbortSignal, showDiff: ToolRun['showDiff']) {
    this.#tool = tool;
    this.#call = call;
    this.showDiff = showDiff;
    this.#phase = tool.requireApproval ? 'asking' : 'executing';
    cancel.addEventListener('abort', () => this.#cancel(cancel.reason));
    if (cancel.aborted) this.#end.abort(cancel.reason);
  }

  /** Aborts when the run must end at once. */
  get signal(): AbortSignal {
    return this.#end.signal;
  }

  get isExecuting(): boolean {
    return this.#phase === 'executing';
  }

  /** The error of a cancelled run, whatever it has returned since. */
  cancelError(reason: unknown): unknown {
    return this.#cancelNote && reason instanceof HostError
      ? new HostError(reason.code, `${reason.message} ${this.#cancelNote}`)
      : reason;
  }

  admit(api: string): void {
    const isHarmless = api.startsWith('tool.') || api === 'values.watch';
    if (this.isExecuting || isHarmless || (this.#phase === 'cancelled' && api === 'values.write')) return;
    const when = this.#phase === 'asking' ? 'before the user has approved it' : 'once it has been cancelled';
    throw new HostError('denied', `A tool can have no effect ${when}.`);
  }

  begin(isAsking: boolean, sendCancel: () => void): void {
    this.#sendCancel = sendCancel;
    if (this.#call.isTest && this.#phase !== 'cancelled') this.#phase = isAsking ? 'asking' : 'executing';
  }

  noteCancel(note: string): void {
    this.#cancelNote = excerpt(note, 2000);
  }

  async ask(
    approvals: Approvals,
    caller: Caller<RunIdentity>,
    prompt: ToolPrompt,
    options: { mayAutoApprove: boolean; onPreview(): void },
  ): Promise<{ primaryConfirmed: boolean; secondaryConfirmed: boolean }> {
    if (this.#phase !== 'asking') throw new HostError('validation', 'The tool has nothing to ask.');
    const { displayName, icon, color, autoApprove } = this.#tool;
    const answer = await approvals
      .askForTool(
        caller,
        { tool: { displayName, icon, color }, prompt, params: this.#call.params },
        { isAutomatic: autoApprove && options.mayAutoApprove, onPreview: options.onPreview },
      )
      .catch((error: unknown) => {
        // Published tools forget to check the answer, so a refusal is not left to them.
        this.#end.abort(error);
        throw error;
      });
    this.signal.throwIfAborted();
    this.#phase = 'executing';
    return { primaryConfirmed: answer !== 'secondary', secondaryConfirmed: answer === 'secondary' };
  }

  #cancel(reason: unknown): void {
    const hasGrace = this.isExecuting && this.#sendCancel !== undefined;
    this.#phase = 'cancelled';
    if (!hasGrace) this.#end.abort(reason);
    else {
      this.#sendCancel?.();
      setTimeout(() => this.#end.abort(reason), graceMs);
    }
  }
}
