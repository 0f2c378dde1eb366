import browser from 'webextension-polyfill';
import { fromWire, HostError, toWire } from '../../../core/errors.ts';
import { excerpt } from '../../../core/lines.ts';
import type { LogLine } from '../../../core/log.ts';
import { pages } from '../../../core/pages.ts';
import type { Program, SourceFile } from '../../../core/protocol/supervisor.ts';
import { assertSendable } from '../../../core/sendable.ts';
import { checkArguments } from '../../../core/skill/arguments.ts';
import { maskSecrets, resolveConfig } from '../../../core/skill/config-values.ts';
import type { ConfigValues, SkillScript } from '../../../core/skill/model.ts';
import { fileNameOf } from '../../../core/skill/package-files.ts';
import { libraryPath } from '../../../core/skill/revision.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import type { Caller } from '../caller.ts';
import type { LoadedSkill } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';
import { skillDisabled, skillNotFound } from './manage.ts';

export interface CallRequest {
  skillName: string;
  scriptName: string;
  params: Record<string, unknown>;
}

export async function callSkill(
  deps: SkillDeps,
  caller: Caller,
  { skillName, scriptName, params }: CallRequest,
): Promise<unknown> {
  const loaded = await loadEnabled(deps, skillName);
  const { skill } = loaded;
  const script = findScript(loaded, scriptName);
  const onLog = ({ level, text }: LogLine): void =>
    caller.log({ level, text: `[${skill.name}/${script.name}] ${maskSecrets(text, skill.secrets)}` });

  assertSendable(params, 'Parameters');
  const { args, dropped } = checkArguments(script, params);
  if (dropped.length > 0) {
    onLog({ level: 'warn', text: `Dropped parameters that no @param declares: ${excerpt(dropped.join(', '), 500)}.` });
  }
  const config = requireConfig(loaded);

  await deps.approvals.requireRun(caller, skill, script);
  // The user may have switched it off while a prompt was open.
  await loadEnabled(deps, skillName);

  const laneKey = `${skill.id} ${skill.generation} ${caller.id} ${script.name}`;
  return deps.runs
    .run({
      job: { laneKey, scriptName: script.name, timeoutSeconds: script.timeoutSeconds, args },
      loadProgram: () => loadProgram(deps, loaded, script, config),
      onLog,
      signal: caller.signal,
    })
    .catch((error: unknown) => {
      throw withoutSecrets(error, skill.secrets);
    });
}

async function loadEnabled({ catalogue }: SkillDeps, name: string): Promise<LoadedSkill> {
  const loaded = await catalogue.load(name);
  if (!loaded) throw skillNotFound(name);
  if (!loaded.skill.enabled) throw skillDisabled(loaded.skill.name);
  return loaded;
}

function findScript({ skill, scripts }: LoadedSkill, name: string): SkillScript {
  const script = scripts.get(normalizeName(name));
  if (script) return script;
  const known = excerpt(skill.listing.toolNames.join(', '), 500) || 'none';
  throw new HostError(
    'not_found',
    `Script "${excerpt(name)}" not found in skill "${skill.name}". Its scripts: ${known}.`,
  );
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

async function loadProgram(
  { readFile }: SkillDeps,
  { revision }: LoadedSkill,
  script: SkillScript,
  config: ConfigValues,
): Promise<Program> {
  const read = async (name: string, path: string): Promise<SourceFile> => {
    const digest = revision.files.find((file) => file.path === path)?.digest ?? '';
    return { name, code: new TextDecoder().decode(await readFile(digest)) };
  };
  const [body, libraries] = await Promise.all([
    read(fileNameOf(script.path), script.path),
    Promise.all(script.requires.map(({ url }) => read(url, libraryPath(url)))),
  ]);
  const { name, description, grants } = script;
  const info = {
    scriptHandler: 'Skillmonkey',
    version: browser.runtime.getManifest().version,
    script: { name, description, version: revision.manifest.version ?? '', grant: grants },
  };
  return { script: body, libraries, config, info };
}

/** Errors end up in consoles and bug reports. */
function withoutSecrets(error: unknown, secrets: ConfigValues): unknown {
  const { code, message, thrown } = toWire(error);
  if (!thrown) return error;
  return fromWire({
    code,
    message: maskSecrets(message, secrets),
    thrown: { ...thrown, stack: maskSecrets(thrown.stack, secrets) },
  });
}
