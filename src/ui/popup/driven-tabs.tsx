import { type ReactNode, useCallback } from 'react';
import { call } from '../shared/background.ts';
import { ErrorNotice } from '../shared/feedback.tsx';
import { t } from '../shared/messages.ts';
import { nameOfSource } from '../shared/source-text.ts';
import { useAction } from '../shared/use-action.ts';
import { useQuery } from '../shared/use-query.ts';

/** Who is using which tabs, in the background too. Unlike the banner in a page, no page can hide this. */
export function DrivenTabs(): ReactNode {
  const query = useQuery(
    useCallback(() => call('drives.list', undefined), []),
    'drives',
  );
  const { perform, error } = useAction();
  const byDriver = Map.groupBy(query.state === 'ready' ? query.data : [], ({ driver }) => driver.id);
  return Array.from(byDriver, ([id, tabs]) => (
    <section key={id} className="notice" role="status">
      <p>
        {t(
          'driveList',
          tabs[0] ? nameOfSource(tabs[0].driver) : '',
          [...new Set(tabs.map(({ host }) => host))].join(', '),
        )}
      </p>
      <ErrorNotice message={error} />
      <button type="button" onClick={() => perform(() => call('drives.stop', { id }))}>
        {t('stop')}
      </button>
    </section>
  ));
}
