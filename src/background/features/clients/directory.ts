import type { SkillCard } from '../../../core/api/client-apis.ts';
import { mostSearchedLength, type Searchable, SkillIndex, summarize } from '../../../core/search/skill-index.ts';
import { withoutLibraries } from '../../../core/skill/revision.ts';
import { splitName } from '../../../core/skill/space.ts';
import { Lazy } from '../../platform/lazy.ts';
import { createSerial } from '../../platform/serial.ts';
import type { ReadFile } from '../../store/files.ts';
import type { HistoryStore } from '../../store/history.ts';
import type { SkillRow, SlugRow } from '../../store/schema.ts';
import type { SkillStore } from '../../store/skill-store.ts';
import { suffixedSlug } from '../../store/slugs.ts';
import type { BuiltIn } from './built-ins.ts';

/** For so long after a slug has passed to another skill, replies say so. */
const noticeMs = 30 * 24 * 60 * 60 * 1000;

const readAtOnce = 200;

interface Entries {
  byId: Map<string, SkillRow>;
  bySlug: Map<string, SkillRow>;
  claims: Map<string, SlugRow>;
  /** Once they are in the index: the built-in skills that are there too. */
  indexedWith?: string;
}

/** The library as clients address it: by slug and search. Read when first needed, and again after a change. */
export class Directory {
  readonly #store: SkillStore;
  readonly #history: HistoryStore;
  readonly #readFile: ReadFile;
  readonly #inTurn = createSerial();
  readonly #index = new SkillIndex();
  readonly #entries = new Lazy(async () =>
    toEntries(...(await Promise.all([this.#store.list(), this.#store.listSlugs()]))),
  );

  constructor(store: SkillStore, history: HistoryStore, readFile: ReadFile) {
    this.#history = history;
    this.#readFile = readFile;
    this.#store = store;
  }

  async list(): Promise<SkillRow[]> {
    return [...(await this.#entries.get()).byId.values()];
  }

  /** Also by an alias. */
  async findById(id: string): Promise<SkillRow | undefined> {
    return (await this.#entries.get()).byId.get(id) ?? this.#store.find(id);
  }

  /** Also by the slug that a skill had before it was renamed. */
  async findBySlug(slug: string): Promise<SkillRow | undefined> {
    return (await this.#entries.get()).bySlug.get(slug);
  }

  /** What a client that has used this slug before should know. */
  async warningsAbout(slug: string): Promise<string[]> {
    const { passedAt = 0 } = (await this.#entries.get()).claims.get(slug) ?? {};
    if (Date.now() > passedAt + noticeMs) return [];
    return [
      `Until ${new Date(passedAt).toISOString()}, the slug "${slug}" named another skill. Only skill_id always means the same one.`,
    ];
  }

  /** The best first. `others` are searched along with the library. */
  async search(
    query: string,
    isWanted: (skill: SkillRow) => boolean,
    others: BuiltIn[],
    limit: number,
  ): Promise<SkillCard[]> {
    const { byId } = await this.#inTurn(() => this.#renewIndex(others));
    const cards = new Map(others.map(({ card }) => [card.skill_id, card]));
    const isShown = (id: string): boolean => cards.has(id) || (byId.has(id) && isWanted(byId.get(id) as SkillRow));
    return this.#index
      .search(query, isShown)
      .slice(0, limit)
      .map((id) => cards.get(id) ?? toCard(byId.get(id) as SkillRow));
  }

  /** Reads the instructions of only the skills that are new to the index. */
  async #renewIndex(others: BuiltIn[]): Promise<Entries> {
    const entries = await this.#entries.get();
    const othersKey = others.map(({ card }) => card.slug).join();
    if (entries.indexedWith === othersKey) return entries;
    const skills = Array.from(
      entries.byId.values(),
      ({ listing, id, name, revisionId, examples }): Searchable => ({ ...listing, id, name, revisionId, examples }),
    );
    const fresh = skills.filter((skill) => !this.#index.has(skill));
    for (let from = 0; from < fresh.length; from += readAtOnce) {
      await Promise.all(
        fresh.slice(from, from + readAtOnce).map(async (skill) => {
          // It may have been removed meanwhile.
          Object.assign(skill, summarize(await this.#readInstructions(skill.revisionId).catch(() => '')));
        }),
      );
    }
    const builtIn = others.map(
      ({ card, revision: { id: revisionId, manifest } }): Searchable => ({
        ...{
          id: card.skill_id,
          revisionId,
          name: card.name,
          description: card.description,
          examples: manifest.examples,
        },
        toolNames: manifest.scripts.map(({ name }) => name),
      }),
    );
    this.#index.sync([...skills, ...builtIn]);
    entries.indexedWith = othersKey;
    return entries;
  }

  /** Many skills keep part of them in further Markdown files. */
  async #readInstructions(revisionId: string): Promise<string> {
    const { manifest, files } = await this.#history.getSkillRevision(revisionId);
    let text = manifest.prompt;
    for (const { path, size, digest } of withoutLibraries(files)) {
      if (/(?<!^SKILL(\.cat)?)\.md$/i.test(path) && text.length + size <= mostSearchedLength)
        text += `\n${new TextDecoder().decode(await this.#readFile(digest))}`;
    }
    return text;
  }

  forgetCache(): void {
    this.#entries.forget();
  }
}

export function toCard({ id, slug, name, revisionId, listing }: SkillRow): SkillCard {
  return { skill_id: id, slug, ...splitName(name), description: listing.description, revision_id: revisionId };
}

function toEntries(skills: SkillRow[], slugs: SlugRow[]): Entries {
  const byId = new Map(skills.map((skill) => [skill.id, skill]));
  const bySlug = new Map(skills.map((skill) => [suffixedSlug(skill), skill]));
  for (const { slug, skillId } of slugs) {
    const skill = byId.get(skillId);
    if (skill) bySlug.set(slug, skill);
  }
  return { byId, bySlug, claims: new Map(slugs.map((claim) => [claim.slug, claim])) };
}
