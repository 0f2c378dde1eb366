import { type ReactNode, useState } from 'react';
import type { ListedSkill, SkillUpdate } from '../../../core/api/skill-page-apis.ts';
import { call } from '../../shared/background.ts';
import { WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useQuery } from '../../shared/use-query.ts';
import { EmptyState } from '../parts/list-parts.tsx';
import type { Toast } from '../parts/toast.tsx';
import { skillHref } from '../route.ts';
import { ShippedOffer } from './add-skill-screen.tsx';
import { SkillList } from './skill-list.tsx';

const readSkills = (): Promise<ListedSkill[]> => call('skills.list', undefined);

export function SkillsScreen({ perform }: Pick<Toast, 'perform'>): ReactNode {
  const query = useQuery(readSkills, 'skills');
  const [check, setCheck] = useState<'running' | SkillUpdate[]>();
  const updatable = query.state === 'ready' ? query.data.filter(({ installUrl }) => installUrl) : [];

  async function checkUpdates(ids: string[]): Promise<void> {
    setCheck('running');
    if (!(await perform(async () => setCheck(await call('skills.checkUpdates', { ids }))))) setCheck(undefined);
  }

  return (
    <>
      <div className="heading">
        <h1>{t('navSkills')}</h1>
        <div className="actions">
          <button
            type="button"
            disabled={check === 'running' || updatable.length === 0}
            onClick={() => checkUpdates(updatable.map(({ id }) => id))}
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
      {check && (
        <div className="notice" role="status">
          {check === 'running' ? t('checking') : <UpdateLines results={check} />}
        </div>
      )}
      <WhenReady query={query}>
        {(skills) => (
          <SkillList skills={skills} perform={perform} onCheck={checkUpdates}>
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

function UpdateLines({ results }: { results: SkillUpdate[] }): ReactNode {
  const news = results.filter(({ outcome }) => outcome !== 'current');
  if (news.length === 0) return t('updatesNone');
  return news.map(({ id, name, outcome, detail }) => (
    <p key={id}>{outcome === 'failed' ? t('updateFailed', name, detail) : t('skillHasUpdate', name)}</p>
  ));
}
