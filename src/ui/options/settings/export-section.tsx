import { type ReactNode, useState } from 'react';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { Tick } from '../../shared/tick.tsx';
import { useAction } from '../../shared/use-action.ts';

export function ExportSection(): ReactNode {
  const [choices, setChoices] = useState({ withSecrets: false, withWorkspace: false });
  const { perform, isBusy, error } = useAction();
  const start = (): unknown => perform(async () => (await import('./save-backup.ts')).saveBackup(choices));
  const tick = (name: keyof typeof choices, label: string): ReactNode => (
    <Tick isTicked={choices[name]} onChange={(isTicked) => setChoices({ ...choices, [name]: isTicked })}>
      {label}
    </Tick>
  );

  return (
    <section className="card form">
      <h2>{t('exportTitle')}</h2>
      <p className="muted">{t('exportText')}</p>
      {tick('withSecrets', t('exportSecrets'))}
      {tick('withWorkspace', t('exportWorkspace'))}
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="button" disabled={isBusy} onClick={start}>
          {t('export')}
        </button>
        {isBusy && <span className="muted">{t('exporting')}</span>}
      </div>
    </section>
  );
}
