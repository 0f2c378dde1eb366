import { useDeferredValue, useEffect, useMemo, useState } from 'react';
import type { ListedSkill } from '../../../core/api/skill-page-apis.ts';
import { SkillIndex } from '../../../core/search/skill-index.ts';
import type { MessageKey } from '../../shared/messages.ts';

export const filters: [MessageKey, (skill: ListedSkill) => boolean][] = [
  ['filterAll', () => true],
  ['filterOn', ({ enabled }) => enabled],
  ['filterOff', ({ enabled }) => !enabled],
  ['filterUpdate', ({ update }) => update?.found?.state === 'waiting'],
  ['filterDraft', ({ draft }) => draft !== undefined],
  ['filterScripts', ({ toolNames }) => toolNames.length > 0],
  ['filterInstructions', ({ toolNames }) => toolNames.length === 0],
];

/** Filled while the page is idle, and kept from one visit of the list to the next. */
const index = new SkillIndex();

function search(skills: ListedSkill[], query: string): ListedSkill[] {
  if (query.trim() === '') return skills;
  index.sync(skills);
  const byId = new Map(skills.map((skill) => [skill.id, skill]));
  return index.search(query).flatMap((id) => byId.get(id) ?? []);
}

interface Criteria {
  typed: string;
  /** A place in `filters`. */
  filter: number;
}

/** The criteria are kept in the history entry, so that Back returns to the same results. */
export function useSkillSearch(
  skills: ListedSkill[],
): Criteria & { found: ListedSkill[]; change(changed: Partial<Criteria>): void } {
  const [criteria, setCriteria] = useState(
    () => (navigation.currentEntry?.getState() as Criteria | undefined) ?? { typed: '', filter: 0 },
  );
  const { typed, filter } = useDeferredValue(criteria);

  useEffect(() => {
    function fill(deadline: IdleDeadline): void {
      if (!index.sync(skills, () => deadline.timeRemaining() > 0)) request = requestIdleCallback(fill);
    }
    let request = requestIdleCallback(fill);
    return () => cancelIdleCallback(request);
  }, [skills]);

  return {
    ...criteria,
    found: useMemo(() => search(skills, typed).filter((skill) => filters[filter]?.[1](skill)), [skills, typed, filter]),
    change(changed): void {
      const state = { ...criteria, ...changed };
      setCriteria(state);
      navigation.updateCurrentEntry({ state });
    },
  };
}
