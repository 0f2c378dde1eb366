import type { skillPageApis } from '../../../core/api/skill-page-apis.ts';
import type { LogLine } from '../../../core/log.ts';
import type { Diff, ToolOutcome } from '../../../core/protocol/tool.ts';
import type * as z from '../../../core/zod.ts';
import type { Caller } from '../caller.ts';
import { tryRevision } from '../skills/call.ts';
import type { SkillDeps } from '../skills/deps.ts';

type Apis = typeof skillPageApis;

export async function listEditorTools({
  catalogue,
  history,
}: SkillDeps): Promise<z.output<Apis['tools.listForEditor']['output']>> {
  const skills = (await catalogue.list()).filter(
    ({ hasEditorTools, enabled, state }) => hasEditorTools && enabled && state === 'published',
  );
  const tools = skills.map(async ({ id, revisionId, name: skillName }) =>
    (await history.getSkillRevision(revisionId)).manifest.scripts.flatMap(({ name, description, params, tool }) => {
      if (!tool?.scriptEditorOnly) return [];
      const { displayName, icon, color } = tool;
      return { id, revisionId, skillName, name, description, params, displayName, icon, color };
    }),
  );
  return (await Promise.all(tools)).flat();
}

export async function runInEditor(
  deps: SkillDeps,
  user: Caller,
  request: z.output<Apis['tools.runInEditor']['input']>,
  report: (update: LogLine | Diff) => void,
): Promise<ToolOutcome> {
  const edits: ToolOutcome['edits'] = [];
  const { editor, isTest } = request;
  const result = await tryRevision(deps, user, request, report, {
    editor,
    isTest,
    showDiff: report,
    onEdits: (made) => edits.push(...made),
  });
  return { result, edits };
}
