import type { ReactNode } from 'react';
import type { ListedSkill } from '../../../core/api/skill-page-apis.ts';
import { call } from '../../shared/background.ts';
import { WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useQuery } from '../../shared/use-query.ts';
import { EmptyState } from '../parts/list-parts.tsx';
import type { Toast } from '../parts/toast.tsx';
import { useUpdateCheck } from '../parts/updates.tsx';
import { skillHref } from '../route.ts';
import { updateHref } from '../skill/skill-status.tsx';
import { ShippedOffer } from './add-skill-screen.tsx';
import { SkillList } from './skill-list.tsx';

const readSkills = (): Promise<ListedSkill[]> => call('skills.list', undefined);

export function SkillsScreen({ perform }: Pick<Toast, 'perform'>): ReactNode {
  const query = useQuery(readSkills, 'skills', 'updates');
  const updatable = query.state === 'ready' ? query.data.filter(({ installUrl }) => installUrl) : [];
  const { check, isChecking, report } = useUpdateCheck(perform, ({ id }) => {
    const skill = updatable.find((one) => one.id === id);
    return skill ? updateHref(skill) : skillHref(id);
  });

  return (
    <>
      <div className="heading">
        <h1>{t('navSkills')}</h1>
        <div className="actions">
          <button
            type="button"
            disabled={isChecking || updatable.length === 0}
            onClick={() => check(updatable.map(({ id }) => id))}
          >
            {t('checkUpdates')}
          </button>
          <a className="button" href={skillHref('add')}>
            {t('addSkill')}
          </a>
          <a className="button primary" href={skillHref('new')}>
            {t('newSkill')}
          </a>
        </div>
      </div>
      {report}
      <WhenReady query={query}>
        {(skills) => (
          <SkillList skills={skills} perform={perform} onCheck={check}>
            <EmptyState title={t('skillsEmptyTitle')} text={t('skillsEmptyText')}>
              <ShippedOffer />
              <a href={skillHref('add')}>{t('skillsEmptyAdd')}</a>
              <a href={skillHref('new')}>{t('skillsEmptyWrite')}</a>
            </EmptyState>
          </SkillList>
        )}
      </WhenReady>
    </>
  );
}
