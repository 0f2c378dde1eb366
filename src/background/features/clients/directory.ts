import type { SkillCard } from '../../../core/api/client-apis.ts';
import { SkillIndex } from '../../../core/search/skill-index.ts';
import { maxSlugLength, toSlug } from '../../../core/skill/slug.ts';
import { splitName } from '../../../core/skill/space.ts';
import { Lazy } from '../../platform/lazy.ts';
import type { SkillRow } from '../../store/database.ts';
import type { SkillStore } from '../../store/skill-store.ts';

export interface Entry {
  skill: SkillRow;
  slug: string;
}

interface Entries {
  byId: Map<string, Entry>;
  bySlug: Map<string, Entry>;
  isIndexed?: boolean;
}

const suffixLength = 8;

/** The library as clients address it: by id, slug and search. Read when first needed, and again after a change. */
export class Directory {
  readonly #store: SkillStore;
  readonly #index = new SkillIndex();
  readonly #entries = new Lazy(() => this.#store.list().then(assignSlugs));

  constructor(store: SkillStore) {
    this.#store = store;
  }

  async list(): Promise<Entry[]> {
    return [...(await this.#entries.get()).byId.values()];
  }

  async findById(id: string): Promise<Entry | undefined> {
    return (await this.#entries.get()).byId.get(id);
  }

  async findBySlug(slug: string): Promise<Entry | undefined> {
    return (await this.#entries.get()).bySlug.get(slug);
  }

  /** The best first. */
  async search(query: string, isWanted: (entry: Entry) => boolean, limit: number): Promise<Entry[]> {
    const entries = await this.#entries.get();
    entries.isIndexed ||= this.#index.sync(
      Array.from(entries.byId.values(), ({ skill }) => ({
        ...skill.listing,
        id: skill.id,
        name: skill.name,
        revisionId: skill.revisionId,
        examples: skill.examples,
      })),
    );
    const entryOf = (id: string): Entry => entries.byId.get(id) as Entry;
    return this.#index
      .search(query, (id) => isWanted(entryOf(id)))
      .slice(0, limit)
      .map(entryOf);
  }

  forgetCache(): void {
    this.#entries.forget();
  }
}

export function toCard({ skill, slug }: Entry): SkillCard {
  const { id, revisionId, listing } = skill;
  return { skill_id: id, slug, ...splitName(skill.name), description: listing.description, revision_id: revisionId };
}

/** Of skills with the same slug the oldest has it, and the others add the start of their id, which always finds them. */
function assignSlugs(skills: SkillRow[]): Entries {
  const entries: Entries = { byId: new Map(), bySlug: new Map() };
  for (const skill of skills.sort((a, b) => a.installtime - b.installtime)) {
    const { name } = splitName(skill.name);
    const plain = toSlug(name);
    const suffixed = `${toSlug(name, maxSlugLength - suffixLength - 1)}-${toSlug(skill.id, suffixLength)}`;
    const entry = { skill, slug: entries.bySlug.has(plain) ? suffixed : plain };
    entries.byId.set(skill.id, entry);
    entries.bySlug.set(entry.slug, entry).set(suffixed, entry);
  }
  return entries;
}
