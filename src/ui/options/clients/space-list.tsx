import { type ReactNode, useState } from 'react';
import type { ListedSpace } from '../../../core/api/client-page-apis.ts';
import { personalSpace } from '../../../core/skill/space.ts';
import { call } from '../../shared/background.ts';
import { WhenReady } from '../../shared/feedback.tsx';
import { formatTime } from '../../shared/format.ts';
import { t } from '../../shared/messages.ts';
import { TitledList } from '../../shared/text-list.tsx';
import { type Query, useQuery } from '../../shared/use-query.ts';
import { Dialog } from '../parts/dialog.tsx';
import { RemoveButton, RowText } from '../parts/list-parts.tsx';
import type { Toast } from '../parts/toast.tsx';
import { SpaceForm } from './space-form.tsx';

const readSpaces = (): Promise<ListedSpace[]> => call('spaces.list', undefined);

const useSpaces = (): Query<ListedSpace[]> => useQuery(readSpaces, 'spaces', 'skills');

/** The personal space and each team's, with their names by their ids. */
export function useSpaceNames(): Map<string, string> {
  const query = useSpaces();
  const teams = query.state === 'ready' ? query.data : [];
  return new Map([[personalSpace, personalSpace], ...teams.map(({ id, name }) => [id, name] as const)]);
}

export function SpaceList({ perform }: { perform: Toast['perform'] }): ReactNode {
  const query = useSpaces();
  const [edited, setEdited] = useState<ListedSpace | 'new'>();

  const row = (
    space: ListedSpace,
    { id, name, url, skillCount, refreshedAt, isRefreshing, problems } = space,
  ): ReactNode => (
    <li key={id} className="row">
      <RowText name={name} description={url} chips={[]}>
        <p className="muted">{t('spaceState', String(skillCount), formatTime(refreshedAt))}</p>
        {isRefreshing && <p role="status">{t('spaceFetching')}</p>}
        {problems.length > 0 && (
          <section className="notice warning">
            <TitledList title={t('spaceProblems')} items={problems} />
          </section>
        )}
      </RowText>
      <div className="actions">
        <button
          type="button"
          aria-label={t('spaceRefreshNamed', name)}
          disabled={isRefreshing}
          onClick={() => perform(() => call('spaces.refresh', { id }))}
        >
          {t('spaceRefresh')}
        </button>
        <button type="button" aria-label={t('spaceMoveNamed', name)} onClick={() => setEdited(space)}>
          {t('spaceMove')}
        </button>
        <RemoveButton
          name={name}
          onClick={() => confirm(t('spaceConfirm', name)) && perform(() => call('spaces.unsubscribe', { id }))}
        />
      </div>
    </li>
  );

  return (
    <>
      <div className="heading">
        <h2>{t('spaces')}</h2>
        <button type="button" onClick={() => setEdited('new')}>
          {t('spaceAdd')}
        </button>
      </div>
      <p className="muted">{t('spacesText')}</p>
      <WhenReady query={query}>
        {(spaces) => spaces.length > 0 && <ul className="rows">{spaces.map((space) => row(space))}</ul>}
      </WhenReady>
      {edited && (
        <Dialog
          title={edited === 'new' ? t('spaceAdd') : t('spaceMoveNamed', edited.name)}
          onClose={() => setEdited(undefined)}
        >
          <SpaceForm space={edited === 'new' ? undefined : edited} />
        </Dialog>
      )}
    </>
  );
}
