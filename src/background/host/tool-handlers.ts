import type { Handlers } from '../../core/api/contract.ts';
import type { toolApis } from '../../core/api/tool-apis.ts';
import { HostError } from '../../core/errors.ts';
import type { Caller, RunIdentity } from '../features/caller.ts';
import type { ToolRun } from '../features/tools/tool-run.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';

export const toolHandlers = ({ approvals, documents, settings }: Services): Handlers<typeof toolApis, ScriptCall> => ({
  'tool.ask': async (prompt, call) => {
    const { approvesTools } = await settings.getPreferences();
    const run = runOf(call);
    return run.tool.ask(approvals, run, prompt, {
      mayAutoApprove: approvesTools,
      onPreview: () => call.progress('preview'),
    });
  },
  'tool.begin': ({ isAsking }, call) =>
    runOf(call).tool.begin(isAsking, () => documents.notify(call.caller.address, { type: 'cancel' })),
  'tool.noteCancel': (note, call) => runOf(call).tool.noteCancel(note),
  'tool.showDiff': (diff, call) => runOf(call).tool.showDiff(diff),
});

function runOf({ caller }: ScriptCall): Caller<RunIdentity> & { tool: ToolRun } {
  if (caller.kind !== 'run' || !caller.tool) throw new HostError('not_granted', 'This API is for Assistant Tools.');
  return { ...caller, tool: caller.tool };
}
