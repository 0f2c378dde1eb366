import browser from 'webextension-polyfill';
import { fromWire, HostError, toWire } from '../../../core/errors.ts';
import { skillsGrant } from '../../../core/grants.ts';
import { limits } from '../../../core/limits.ts';
import { excerpt } from '../../../core/lines.ts';
import type { LogLine } from '../../../core/log.ts';
import { pages } from '../../../core/pages.ts';
import { assertSendable } from '../../../core/sendable.ts';
import { checkArguments } from '../../../core/skill/arguments.ts';
import { maskSecrets, resolveConfig } from '../../../core/skill/config-values.ts';
import type { ConfigValues, SkillScript } from '../../../core/skill/model.ts';
import type { Caller } from '../caller.ts';
import { asFailure, assertOffered, type EditorRequest, runTool } from '../tools/run-tool.ts';
import type { ToolRun } from '../tools/tool-run.ts';
import type { LoadedSkill } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';
import { loadProgram } from './program.ts';
import { depthBelow, serveRun } from './serve-run.ts';

export interface ScriptRequest {
  loaded: LoadedSkill;
  script: SkillScript;
  params: Record<string, unknown>;
  inEditor?: EditorRequest;
  onLog(line: LogLine): void;
  /** A last check, after any prompt. */
  confirm?(): Promise<unknown>;
}

/** Every run comes this way: into the log, past the checks and any approval, and to the sandbox. */
export function runScript(deps: SkillDeps, caller: Caller, request: ScriptRequest): Promise<unknown> {
  const { loaded, script, params, inEditor = {} } = request;
  const { skill, revision } = loaded;
  const facts = {
    caller: caller.source,
    through: caller.run?.loaded.skill.name,
    skillId: skill.id,
    skillName: skill.name,
    scriptName: script.name,
    revisionId: revision.id,
  };

  const outcome = deps.runLog.record(facts, caller.signal, async ({ signal, log }) => {
    const onLog = (given: LogLine): void => {
      const line = {
        ...given,
        text: maskSecrets(given.text, skill.secrets),
        id: given.id && maskSecrets(given.id, skill.secrets),
      };
      log(line);
      request.onLog(line);
    };

    assertOffered(script, inEditor);
    const depth = depthBelow(caller);
    if (depth > limits.nestedCalls) {
      throw new HostError(
        'limit_exceeded',
        `Calls between skills cannot be nested more than ${limits.nestedCalls} deep.`,
      );
    }
    assertSendable(params, 'Parameters');
    // A test brings its own.
    const { args, dropped } = inEditor.isTest ? { args: {}, dropped: [] } : checkArguments(script, params);
    if (dropped.length > 0) {
      onLog({
        level: 'warn',
        text: `Dropped parameters that no @param declares: ${excerpt(dropped.join(', '), 500)}.`,
      });
    }
    const config = requireConfig(loaded);

    await deps.approvals.requireRun({ ...caller, signal }, loaded, script);
    await request.confirm?.();

    const laneKey = `${skill.id} ${skill.generation} ${revision.id} ${caller.source.id} ${depth} ${script.name}`;
    const nestingDepth = depth < limits.nestedCalls && script.grants.includes(skillsGrant) ? depth : undefined;
    const execute = (given: object, tool?: ToolRun): Promise<unknown> =>
      deps.runs.run({
        job: { laneKey, scriptName: script.name, timeoutSeconds: script.timeoutSeconds, args: given, nestingDepth },
        loadProgram: () => loadProgram(deps, loaded, script, config),
        serve: (link) => serveRun(deps, link, { parent: caller, loaded, script, tool, log: onLog }),
        onLog,
        signal: tool?.signal ?? signal,
      });
    return (script.tool ? runTool(script.tool, args, inEditor, signal, execute) : execute(args)).catch(
      (error: unknown) => {
        throw withoutSecrets(error, skill.secrets);
      },
    );
  });
  return script.tool ? outcome.catch(asFailure) : outcome;
}

function requireConfig({ skill, revision }: LoadedSkill): ConfigValues {
  const { values, missing } = resolveConfig(revision.manifest.config, { ...skill.values, ...skill.secrets });
  if (missing.length === 0) return values;
  throw new HostError(
    'config_missing',
    `Skill "${skill.name}" needs the config value ${missing.map((key) => `"${key}"`).join(' and ')}. ` +
      `Set it in Skillmonkey's options page, under Skills, with Configure: ${browser.runtime.getURL(pages.options)}#/skills`,
  );
}

/** Errors end up in consoles and bug reports. */
function withoutSecrets(error: unknown, secrets: ConfigValues): unknown {
  const { code, message, thrown } = toWire(error);
  return fromWire({
    code,
    message: maskSecrets(message, secrets),
    thrown: thrown && { name: maskSecrets(thrown.name, secrets), stack: maskSecrets(thrown.stack, secrets) },
  });
}
