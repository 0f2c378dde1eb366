import type { ReactNode, SyntheticEvent } from 'react';
import type { ListedSpace } from '../../../core/api/client-page-apis.ts';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { closeDialog, SubmitOrCancel } from '../parts/dialog.tsx';

/** Adds a space, or gives `space` another address or header. Closing its dialog cancels that. */
export function SpaceForm({ space }: { space?: ListedSpace }): ReactNode {
  const { perform, isBusy, error } = useAction();

  async function submit(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const [name = '', url = '', header = ''] = ['name', 'url', 'header'].map((field) => String(form.get(field)));
    const send = (signal: AbortSignal): Promise<void> =>
      space
        ? call('spaces.move', { id: space.id, url, header }, { signal })
        : call('spaces.subscribe', { name, url, header }, { signal });
    if (await perform(send)) closeDialog();
  }

  return (
    <form className="stack form" onSubmit={submit}>
      {!space && (
        <label>
          {t('name')}
          <input name="name" required autoComplete="off" />
        </label>
      )}
      <label>
        {t('kindAddress')}
        <input name="url" required defaultValue={space?.url} placeholder="https://skills.example.com" />
      </label>
      <label>
        {t('spaceHeader')}
        <input
          name="header"
          type="password"
          autoComplete="off"
          placeholder={space?.hasHeader ? t('configSecretSaved') : 'Authorization: Bearer …'}
        />
      </label>
      <p className="muted">{t(space ? 'spaceMoveText' : 'spaceTrust')}</p>
      {isBusy && <p role="status">{t('spaceFetching')}</p>}
      <ErrorNotice message={error} />
      <SubmitOrCancel label={t(space ? 'save' : 'spaceSubscribe')} isBusy={isBusy} />
    </form>
  );
}
