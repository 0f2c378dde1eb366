import { type ReactNode, type SyntheticEvent, useState } from 'react';
import type { ListedSpace } from '../../../core/api/client-page-apis.ts';
import { call } from '../../shared/background.ts';
import { ErrorNotice, WhenReady } from '../../shared/feedback.tsx';
import { formatTime } from '../../shared/format.ts';
import { t } from '../../shared/messages.ts';
import { TitledList } from '../../shared/text-list.tsx';
import { useAction } from '../../shared/use-action.ts';
import { type Query, useQuery } from '../../shared/use-query.ts';
import { closeDialog, Dialog, SubmitOrCancel } from '../parts/dialog.tsx';
import { RemoveButton, RowText } from '../parts/list-parts.tsx';
import type { Toast } from '../parts/toast.tsx';

const readSpaces = (): Promise<ListedSpace[]> => call('spaces.list', undefined);

export const useSpaces = (): Query<ListedSpace[]> => useQuery(readSpaces, 'spaces');

export function SpaceList({ perform }: { perform: Toast['perform'] }): ReactNode {
  const query = useSpaces();
  const [isAdding, setAdding] = useState(false);

  const row = ({ name, url, skillCount, refreshedAt, problems }: ListedSpace): ReactNode => (
    <li key={name} className="row">
      <RowText name={name} description={url} chips={[]}>
        <p className="muted">{t('spaceState', String(skillCount), formatTime(refreshedAt))}</p>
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
          onClick={() => perform(() => call('spaces.refresh', { name }))}
        >
          {t('spaceRefresh')}
        </button>
        <RemoveButton
          name={name}
          onClick={() => confirm(t('spaceConfirm', name)) && perform(() => call('spaces.unsubscribe', { name }))}
        />
      </div>
    </li>
  );

  return (
    <>
      <div className="heading">
        <h2>{t('spaces')}</h2>
        <button type="button" onClick={() => setAdding(true)}>
          {t('spaceAdd')}
        </button>
      </div>
      <p className="muted">{t('spacesText')}</p>
      <WhenReady query={query}>
        {(spaces) => spaces.length > 0 && <ul className="rows">{spaces.map(row)}</ul>}
      </WhenReady>
      {isAdding && (
        <Dialog title={t('spaceAdd')} onClose={() => setAdding(false)}>
          <SubscribeForm />
        </Dialog>
      )}
    </>
  );
}

function SubscribeForm(): ReactNode {
  const { perform, isBusy, error } = useAction();

  async function subscribe(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const [name = '', url = '', header = ''] = ['name', 'url', 'header'].map((field) => String(form.get(field)));
    if (await perform(() => call('spaces.subscribe', { name, url, header }))) closeDialog();
  }

  return (
    <form className="stack form" onSubmit={subscribe}>
      <label>
        {t('name')}
        <input name="name" required autoComplete="off" />
      </label>
      <label>
        {t('kindAddress')}
        <input name="url" required placeholder="https://skills.example.com" />
      </label>
      <label>
        {t('spaceHeader')}
        <input name="header" type="password" autoComplete="off" placeholder="Authorization: Bearer …" />
      </label>
      <p className="muted">{t('spaceTrust')}</p>
      <ErrorNotice message={error} />
      <SubmitOrCancel label={t('spaceSubscribe')} isBusy={isBusy} />
    </form>
  );
}
