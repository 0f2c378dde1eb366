import MiniSearch, { type SearchOptions } from 'minisearch';
import { indexTerms, queryTerms } from './terms.ts';

export interface Searchable {
  id: string;
  /** Changes whenever the text does. */
  revisionId: string;
  name: string;
  description: string;
  toolNames: string[];
  examples?: string[];
}

const mostUnfinishedTerms = 4;

/** A few words may each be cut short. In a sentence only the last one is, and looking for the others' endings is slow. */
function isUnfinished(_term: string, index: number, terms: string[]): boolean {
  return terms.length <= mostUnfinishedTerms || index === terms.length - 1;
}

/** Ranks skills by BM25 over their names, descriptions, script names and example requests. */
export class SkillIndex {
  readonly #indexed = new Map<string, Searchable>();
  readonly #index = new MiniSearch<Searchable>({
    fields: ['name', 'description', 'toolNames', 'examples'],
    tokenize: indexTerms,
    processTerm: (term) => term,
    searchOptions: { tokenize: queryTerms, boost: { name: 2 } },
  });

  /** Indexes only what has changed since the last call. Gives false if it stopped early, as `hasTime` said no. */
  sync(skills: readonly Searchable[], hasTime = (): boolean => true): boolean {
    const wanted = new Map(skills.map(({ id, revisionId }) => [id, revisionId]));
    for (const [id, skill] of this.#indexed) {
      if (wanted.get(id) === skill.revisionId) continue;
      this.#index.remove(skill);
      this.#indexed.delete(id);
    }
    for (const skill of skills) {
      if (this.#indexed.has(skill.id)) continue;
      if (!hasTime()) return false;
      this.#index.add(skill);
      this.#indexed.set(skill.id, skill);
    }
    return true;
  }

  /** Ids, the best first: the skills that have every word, or if there are none, those that come close. */
  search(query: string, isWanted = (_id: string): boolean => true): string[] {
    const find = (options: SearchOptions): string[] =>
      this.#index
        .search(query, { prefix: isUnfinished, ...options })
        .map(({ id }) => id)
        .filter(isWanted);
    const strict = find({ combineWith: 'AND' });
    const ids = strict.length > 0 ? strict : find({ fuzzy: (term) => (/^\p{L}{5,}$/u.test(term) ? 1 : false) });

    const typed = query.trim().toLowerCase();
    const named = [...this.#indexed.values()].filter(({ id, name }) => name.toLowerCase() === typed && isWanted(id));
    return [...new Set([...named.map(({ id }) => id), ...ids])];
  }
}
