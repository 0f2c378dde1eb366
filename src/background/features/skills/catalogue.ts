import type { ListedSkill } from '../../../core/api/skill-page-apis.ts';
import type { SkillManifest, SkillRecord, SkillScript, SkillSummary, Source } from '../../../core/skill/model.ts';
import { normalizeName } from '../../../core/skill/scalars.ts';
import { indexScripts } from '../../../core/skill/script-index.ts';
import { LookupCache } from '../../platform/lookup-cache.ts';
import type { RevisionRow, SkillRow } from '../../store/database.ts';
import type { SkillStore } from '../../store/skill-store.ts';

export interface LoadedSkill {
  skill: SkillRow;
  revision: RevisionRow;
  /** Who brought this revision. */
  author: Source;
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

  /** The published revision. */
  load(name: string): Promise<LoadedSkill | undefined> {
    return this.#cache.get(normalizeName(name));
  }

  async loadRevision(skill: SkillRow, revisionId: string): Promise<LoadedSkill> {
    const [revision, { source }] = await Promise.all([
      this.#store.getRevision(revisionId),
      this.#store.getLink(skill.id, revisionId),
    ]);
    return { skill, revision, author: source, scripts: indexScripts(revision.manifest.scripts) };
  }

  forgetCache(): void {
    this.#cache.clear();
  }

  async #read(name: string): Promise<LoadedSkill | undefined> {
    const skill = await this.#store.findByName(name);
    return skill && !skill.isDraft ? this.loadRevision(skill, skill.revisionId) : undefined;
  }
}

export function toSummary({ name, listing, enabled, source, installtime, updatetime }: SkillRow): SkillSummary {
  const installUrl = source.kind === 'url' ? source.name : undefined;
  return { name, ...listing, enabled, installUrl, installtime, updatetime };
}

export function toRecord(skill: SkillRow, { prompt, config }: SkillManifest): SkillRecord {
  return { ...toSummary(skill), prompt, config };
}

export function toListed(skill: SkillRow): ListedSkill {
  const { id, source, revisionId, examples, isDraft = false, draftId, deliveredId, offeredVersion } = skill;
  return {
    ...toSummary(skill),
    id,
    source,
    revisionId,
    examples,
    isDraft,
    draftId,
    isEdited: deliveredId !== undefined,
    offeredVersion,
  };
}
