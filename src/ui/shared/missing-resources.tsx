import type { ReactNode } from 'react';
import type { UserscriptSummary } from '../../core/userscript/model.ts';
import { call } from './background.ts';
import { t } from './messages.ts';
import { useAction } from './use-action.ts';

/** The warning, and the retry, for a script that was installed without some of its resources. */
export function MissingResources({
  script: { id, missingResources },
  onFetched,
}: {
  script: UserscriptSummary;
  onFetched?(): void;
}): ReactNode {
  const { perform, isBusy, error } = useAction();
  if (!missingResources) return null;
  const retry = async (): Promise<unknown> =>
    (await perform(() => call('userscripts.fetchMissing', { id }))) && onFetched?.();
  return (
    <section className="notice warning" role="status">
      <p>{t('resourcesMissing', missingResources.join(', '))}</p>
      {error && <p role="alert">{error}</p>}
      <button type="button" disabled={isBusy} onClick={retry}>
        {t('resourcesRetry')}
      </button>
    </section>
  );
}
