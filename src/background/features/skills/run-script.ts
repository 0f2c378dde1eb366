import { HostError } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import type { LogLine } from '../../../core/log.ts';
import { pages } from '../../../core/pages.ts';
import { assertSendable } from '../../../core/sendable.ts';
import { checkArguments } from '../../../core/skill/arguments.ts';
import { resolveConfig } from '../../../core/skill/config-values.ts';
import type { ConfigValues, SkillScript } from '../../../core/skill/model.ts';
import { ownUrl } from '../../platform/extension.ts';
import { draftValuesId } from '../../store/value-store.ts';
import type { Caller } from '../caller.ts';
import { warnOfUnfit } from '../install/review.ts';
import type { Runnable } from '../runs/runnable.ts';
import { startRun } from '../runs/start-run.ts';
import { asFailure, assertRightPlace, type EditorRequest, runTool } from '../tools/run-tool.ts';
import type { LoadedSkill } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';
import { loadProgram } from './program.ts';

export interface ScriptRequest {
  loaded: LoadedSkill;
  script: SkillScript;
  params: Record<string, unknown>;
  inEditor?: EditorRequest;
  onLog(line: LogLine): void;
  /** A last check, after any prompt. */
  confirm?(): Promise<unknown>;
}

/** Runs a skill's script or tool, once its parameters, its config and the approvals are in order. */
export function runScript(deps: SkillDeps, caller: Caller, request: ScriptRequest): Promise<unknown> {
  const { loaded, script, params, inEditor = {} } = request;
  const { skill, revision } = loaded;
  const config = resolveConfig(revision.manifest.config, { ...skill.config, ...skill.secrets });

  const code = toRunnable(deps, loaded, script, config.values);
  const outcome = startRun(deps, caller, code, request.onLog, async ({ signal, log, execute }) => {
    assertRightPlace(script, inEditor);
    assertSendable(params, 'Parameters');
    // A test brings its own.
    const { args, dropped } = inEditor.isTest ? { args: {}, dropped: [] } : checkArguments(script, params);
    if (dropped.length > 0) {
      log({ level: 'warn', text: `Dropped parameters that no @param declares: ${excerpt(dropped.join(', '), 500)}.` });
    }
    for (const key of skill.unfitKeys) log({ level: 'warn', text: warnOfUnfit(key) });
    if (config.missing.length > 0) throw configMissing(loaded, config.missing);

    await deps.approvals.requireRun({ ...caller, signal }, loaded, script, args);
    await request.confirm?.();
    return script.tool ? runTool(script.tool, args, inEditor, signal, execute) : execute(args);
  });
  return script.tool ? outcome.catch(asFailure) : outcome;
}

function toRunnable(deps: SkillDeps, loaded: LoadedSkill, script: SkillScript, config: ConfigValues): Runnable {
  const { id, name, generation, secrets } = loaded.skill;
  return {
    owner: { kind: 'skill', id, name },
    scriptName: script.name,
    revisionId: loaded.revision.id,
    generation,
    grants: script.grants,
    connects: script.connects ?? [],
    timeoutSeconds: script.timeoutSeconds,
    secrets,
    valuesId: loaded.isConfined ? draftValuesId(id) : id,
    loadProgram: () => loadProgram(deps, loaded, script, config),
    skill: loaded,
  };
}

function configMissing({ skill, isConfined }: LoadedSkill, keys: string[]): HostError {
  const remedy = isConfined
    ? 'This draft gets no secrets until you have approved its changes.'
    : `Set it in Skillmonkey's options page, under Skills, with Configure: ${ownUrl(pages.options)}#/skills`;
  return new HostError(
    'config_missing',
    `Skill "${skill.name}" needs the config value ${keys.map((key) => `"${key}"`).join(' and ')}. ${remedy}`,
  );
}
