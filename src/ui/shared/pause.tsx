import type { ReactNode } from 'react';
import type { Preferences } from '../../core/preferences.ts';
import { call } from './background.ts';
import { ErrorNotice } from './feedback.tsx';
import { t } from './messages.ts';
import { useAction } from './use-action.ts';
import { useQuery } from './use-query.ts';

export const readPreferences = (): Promise<Preferences> => call('preferences.get', undefined);

export function PauseNotice(): ReactNode {
  const query = useQuery(readPreferences, 'settings');
  const { perform, isBusy, error } = useAction();
  if (query.state !== 'ready' || !query.data.isPaused) return null;
  return (
    <section className="notice warning" role="status">
      <p>{t('pausedText')}</p>
      <ErrorNotice message={error} />
      <button
        type="button"
        disabled={isBusy}
        onClick={() => perform(() => call('preferences.set', { isPaused: false }))}
      >
        {t('resume')}
      </button>
    </section>
  );
}
