import { type ReactNode, useCallback, useRef } from 'react';
import { call } from './background.ts';
import { t } from './messages.ts';
import { useQuery } from './use-query.ts';

/** Whether the update that waited for this item when its review opened has since gone, or given way to another. */
export function useIsUpdateOver(id: string | undefined): boolean {
  const query = useQuery(
    useCallback(async () => (id && (await call('updates.get', { id }))?.found?.contentId) ?? null, [id]),
    'updates',
  );
  const first = useRef<string | null>(undefined);
  if (query.state !== 'ready') return false;
  if (first.current === undefined) first.current = query.data;
  return first.current !== null && first.current !== query.data;
}

export function UpdateOver(): ReactNode {
  return (
    <div className="notice warning heading" role="status">
      {t('updateOver')}
      <LookAgain />
    </div>
  );
}

export function LookAgain(): ReactNode {
  return (
    <button type="button" onClick={() => location.reload()}>
      {t('lookAgain')}
    </button>
  );
}
