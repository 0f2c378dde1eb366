import { useCallback } from 'react';
import type { HistoryEntry } from '../../../core/item.ts';
import { call } from '../../shared/background.ts';
import { type Query, useQuery } from '../../shared/use-query.ts';

/** The newest first. */
export function useHistory(id: string): Query<HistoryEntry[]> {
  return useQuery(
    useCallback(() => call('history.list', { id }), [id]),
    'history',
  );
}
