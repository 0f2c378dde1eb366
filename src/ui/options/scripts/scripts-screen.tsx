import { type ReactNode, useState } from 'react';
import type { UserscriptSummary } from '../../../core/userscript/model.ts';
import { call } from '../../shared/background.ts';
import { WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useQuery } from '../../shared/use-query.ts';
import { EmptyState } from '../parts/list-parts.tsx';
import { useToast } from '../parts/toast.tsx';
import { ScriptList } from './script-list.tsx';
import { type UpdateCheck, UpdateReport } from './update-report.tsx';

const readScripts = (): Promise<UserscriptSummary[]> => call('userscripts.list', undefined);

export function ScriptsScreen(): ReactNode {
  const query = useQuery(readScripts, 'userscripts');
  const [check, setCheck] = useState<UpdateCheck>();
  const toast = useToast();
  const scripts = query.state === 'ready' ? query.data : [];

  async function checkUpdates(ids: string[]): Promise<void> {
    setCheck('running');
    if (!(await toast.perform(async () => setCheck(await call('userscripts.checkUpdates', { ids })))))
      setCheck(undefined);
  }

  return (
    <>
      <div className="heading">
        <h1>{t('navScripts')}</h1>
        <div className="actions">
          <button
            type="button"
            disabled={check === 'running' || scripts.length === 0}
            onClick={() => checkUpdates(scripts.map(({ id }) => id))}
          >
            {t('checkUpdates')}
          </button>
          <a className="button primary" href="#/scripts/new">
            {t('newScript')}
          </a>
        </div>
      </div>
      {check && <UpdateReport check={check} />}
      <WhenReady query={query}>
        {(all) => (
          <ScriptList scripts={all} perform={toast.perform} onCheck={checkUpdates}>
            <EmptyState title={t('scriptsEmptyTitle')} text={t('scriptsEmptyText')}>
              <a href="#/settings">{t('importBackup')}</a>
            </EmptyState>
          </ScriptList>
        )}
      </WhenReady>
      {toast.view}
    </>
  );
}
