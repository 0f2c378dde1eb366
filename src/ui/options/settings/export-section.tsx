import { type ReactNode, useState } from 'react';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';

export function ExportSection(): ReactNode {
  const [withSecrets, setWithSecrets] = useState(false);
  const { perform, isBusy, error } = useAction();
  const start = (): unknown => perform(async () => (await import('./backup-actions.ts')).saveBackup(withSecrets));

  return (
    <section className="card form">
      <h2>{t('exportTitle')}</h2>
      <p className="muted">{t('exportText')}</p>
      <label className="tick">
        <input type="checkbox" checked={withSecrets} onChange={({ target }) => setWithSecrets(target.checked)} />{' '}
        {t('exportSecrets')}
      </label>
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="button" disabled={isBusy} onClick={start}>
          {t('export')}
        </button>
      </div>
    </section>
  );
}
