import type { Handlers } from '../../core/api/contract.ts';
import type { toolApis } from '../../core/api/tool-apis.ts';
import { HostError } from '../../core/errors.ts';
import type { ToolRun } from '../features/tools/tool-run.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';

export const toolHandlers = ({
  approvals,
  documents,
  userscripts,
}: Services): Handlers<typeof toolApis, ScriptCall> => ({
  'tool.ask': async (prompt, call) => {
    const { approvesTools } = await userscripts.settings.getPreferences();
    return runOf(call).ask(approvals, call.caller, prompt, {
      mayAutoApprove: approvesTools,
      onPreview: () => call.progress('preview'),
    });
  },
  'tool.begin': ({ isAsking }, call) =>
    runOf(call).begin(isAsking, () => documents.notify(call.caller.address, { type: 'cancel' })),
  'tool.noteCancel': (note, call) => runOf(call).noteCancel(note),
  'tool.showDiff': (diff, call) => runOf(call).showDiff(diff),
});

function runOf({ caller }: ScriptCall): ToolRun {
  if (caller.kind !== 'run' || !caller.tool) throw new HostError('not_granted', 'This API is for Assistant Tools.');
  return caller.tool;
}
