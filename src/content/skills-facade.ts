import type { Call } from '../core/api/contract.ts';
import type { ScriptApis } from '../core/api/script-apis.ts';
import { assertSendable } from '../core/sendable.ts';
import type { SkillRecord, SkillSummary } from '../core/skill/model.ts';
import { assertPackageSize, type PackageParts } from '../core/skill/package-files.ts';

export interface Skills {
  list(): Promise<SkillSummary[]>;
  get(name: string): Promise<SkillRecord | null>;
  install(
    skillMd: string,
    scripts?: PackageParts['scripts'],
    references?: PackageParts['references'],
  ): Promise<SkillRecord>;
  remove(name: string): Promise<boolean>;
  call(skillName: string, scriptName: string, params?: Record<string, unknown>): Promise<unknown>;
}

/** `CAT.agent.skills`. Sizes are checked here too, as a port refuses a huge message without naming our limit. */
export function skillsFacade(call: Call<ScriptApis>): Skills {
  return {
    list: () => call('skills.list', undefined),
    get: (name) => call('skills.get', { name }),
    remove: (name) => call('skills.remove', { name }),
    async install(skillMd, scripts, references): Promise<SkillRecord> {
      const parts = { skillMd, scripts: scripts ?? [], references: references ?? [] };
      const texts = [
        skillMd,
        ...Array.from(parts.scripts, (script) => script?.code),
        ...Array.from(parts.references, (file) => file?.content),
      ];
      assertPackageSize(texts.map((text) => text?.length ?? 0));
      return call('skills.install', parts);
    },
    async call(skillName, scriptName, params): Promise<unknown> {
      assertSendable(params, 'Parameters');
      return call('skills.call', { skillName, scriptName, params: params ?? {} });
    },
  };
}
