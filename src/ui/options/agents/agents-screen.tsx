import { type ReactNode, useState } from 'react';
import { call, type Result } from '../../shared/background.ts';
import { WhenReady } from '../../shared/feedback.tsx';
import { formatTime } from '../../shared/format.ts';
import { t } from '../../shared/messages.ts';
import { useQuery } from '../../shared/use-query.ts';
import { Dialog } from '../parts/dialog.tsx';
import { EmptyState, RowText } from '../parts/list-parts.tsx';
import { useToast } from '../parts/toast.tsx';
import { AddClient } from './add-client.tsx';
import { SpaceList } from './space-list.tsx';

type Agent = Result<'agents.list'>[number];

const readAgents = (): Promise<Agent[]> => call('agents.list', undefined);

export function AgentsScreen(): ReactNode {
  const query = useQuery(readAgents, 'agents');
  const [isAdding, setAdding] = useState(false);
  const { perform, view: toast } = useToast();

  const row = ({ id, name, scopes, spaces, createdAt, connections }: Agent): ReactNode => (
    <li key={id} className="row">
      <RowText name={name} description="" chips={scopes}>
        <p className="actions muted">
          <span className={connections > 0 ? 'badge good' : 'badge'}>
            {connections > 1
              ? t('agentConnectedTimes', String(connections))
              : t(connections ? 'agentConnected' : 'agentOffline')}
          </span>
          {`${t('labelled', t('agentSpaces'), spaces.join(', '))} · ${formatTime(createdAt)}`}
        </p>
      </RowText>
      <div className="actions">
        <button
          type="button"
          aria-label={t('revokeNamed', name)}
          onClick={() => perform(() => call('agents.revoke', { id }))}
        >
          {t('revoke')}
        </button>
      </div>
    </li>
  );

  return (
    <>
      <div className="heading">
        <h1>{t('navAgents')}</h1>
        <button type="button" className="primary" onClick={() => setAdding(true)}>
          {t('agentAdd')}
        </button>
      </div>
      <WhenReady query={query}>
        {(agents) =>
          agents.length === 0 ? (
            <EmptyState title={t('agentsEmpty')} text={t('agentsText')} />
          ) : (
            <ul className="rows">{agents.map(row)}</ul>
          )
        }
      </WhenReady>
      <SpaceList perform={perform} />
      {isAdding && (
        <Dialog title={t('agentAdd')} onClose={() => setAdding(false)}>
          <AddClient />
        </Dialog>
      )}
      {toast}
    </>
  );
}
