import type { ReactNode } from 'react';
import type { UpdateResult } from '../../../core/api/userscript-page-apis.ts';
import { t } from '../../shared/messages.ts';

export type UpdateCheck = 'running' | UpdateResult[];

const wording = { updated: 'updateDone', offered: 'updateWaits', failed: 'updateFailed' } as const;

export function UpdateReport({ check }: { check: UpdateCheck }): ReactNode {
  const lines = (check === 'running' ? [] : check).flatMap(({ id, name, outcome, detail }) =>
    outcome === 'current' || outcome === 'no-source' ? (
      []
    ) : (
      <p key={id}>
        {t(wording[outcome], name, detail)}{' '}
        {outcome !== 'failed' && (
          <a href={`#/scripts/${id}/${outcome === 'updated' ? 'history' : 'update'}`}>{t('showChanges')}</a>
        )}
      </p>
    ),
  );
  return (
    <div className="notice" role="status">
      {lines.length > 0 ? lines : t(check === 'running' ? 'checking' : 'updatesNone')}
    </div>
  );
}
