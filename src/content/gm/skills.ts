import type { PackageParts } from '../../core/skill/package-files.ts';
import type { Script } from '../runtime/script.ts';

/** `CAT.agent.skills`. */
export function skillsFacade({ request }: Script): object {
  return {
    list: () => request('skills.list', undefined),
    get: (name: string) => request('skills.get', { name }),
    remove: (name: string) => request('skills.remove', { name }),
    install: (skillMd: string, scripts?: PackageParts['scripts'], references?: PackageParts['references']) =>
      request('skills.install', { skillMd, scripts: scripts ?? [], references: references ?? [] }),
    call: (skillName: string, scriptName: string, params?: Record<string, unknown>) =>
      request('skills.call', { skillName, scriptName, params: params ?? {} }),
  };
}
