import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';

export function OfferForm({ ids, onDone }: { ids: string[]; onDone?(): void }): ReactNode {
  const [site, setSite] = useState('');
  const { perform, isBusy, error } = useAction();

  async function offer(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (!(await perform(() => call('sites.offer', { site, ids })))) return;
    setSite('');
    onDone?.();
  }

  return (
    <form className="stack form" onSubmit={offer}>
      <p className="muted">{t('offerText')}</p>
      <label>
        {t('kindSite')}
        <input
          required
          placeholder="https://example.com"
          value={site}
          onChange={({ target }) => setSite(target.value)}
        />
      </label>
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="submit" className="primary" disabled={isBusy}>
          {t('offer')}
        </button>
        {onDone && (
          <button type="button" onClick={onDone}>
            {t('cancel')}
          </button>
        )}
      </div>
    </form>
  );
}
