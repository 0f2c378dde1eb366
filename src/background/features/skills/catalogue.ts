import type { SkillManifest, SkillRecord, SkillScript, SkillSummary } from '../../../core/skill/model.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import { indexScripts } from '../../../core/skill/script-index.ts';
import { LookupCache } from '../../platform/lookup-cache.ts';
import type { RevisionRow, SkillRow } from '../../store/database.ts';
import type { SkillStore } from '../../store/skill-store.ts';

export interface LoadedSkill {
  skill: SkillRow;
  revision: RevisionRow;
  scripts: Map<string, SkillScript>;
}

/** Reads skills, and remembers those that were asked for, so that a warm call reads no disk. */
export class Catalogue {
  readonly #store: SkillStore;
  readonly #cache = new LookupCache((name) => this.#read(name));

  constructor(store: SkillStore) {
    this.#store = store;
  }

  async list(): Promise<SkillRow[]> {
    return (await this.#store.list()).sort((a, b) => a.name.localeCompare(b.name));
  }

  load(name: string): Promise<LoadedSkill | undefined> {
    return this.#cache.get(normalizeName(name));
  }

  forgetCache(): void {
    this.#cache.clear();
  }

  async #read(name: string): Promise<LoadedSkill | undefined> {
    const skill = await this.#store.findByName(name);
    if (!skill) return undefined;
    const revision = await this.#store.getRevision(skill.revisionId);
    return { skill, revision, scripts: indexScripts(revision.manifest.scripts) };
  }
}

export function toSummary({ name, listing, enabled, installtime, updatetime }: SkillRow): SkillSummary {
  return { name, ...listing, enabled, installUrl: undefined, installtime, updatetime };
}

export function toRecord(skill: SkillRow, { prompt, config }: SkillManifest): SkillRecord {
  return { ...toSummary(skill), prompt, config };
}
