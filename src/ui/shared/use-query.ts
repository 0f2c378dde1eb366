import { useEffect, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import { changesChannel, type Topic } from '../../core/pages.ts';

export type Query<T> = { state: 'loading' } | { state: 'failed'; message: string } | { state: 'ready'; data: T };

/** Reads from the service worker, and again whenever `topic` changes. `read` must keep its identity. */
export function useQuery<T>(read: () => Promise<T>, topic?: Topic): Query<T> {
  const [query, setQuery] = useState<Query<T>>({ state: 'loading' });

  useEffect(() => {
    let isMounted = true;
    let isStale = false;
    let isReading = false;

    // One read at a time: a burst of changes costs two, and the last one wins.
    async function refresh(): Promise<void> {
      isStale = true;
      if (isReading) return;
      isReading = true;
      while (isStale && isMounted) {
        isStale = false;
        const next = await read().then(
          (data): Query<T> => ({ state: 'ready', data }),
          (error: unknown): Query<T> => ({ state: 'failed', message: messageOf(error) }),
        );
        if (isMounted) setQuery(next);
      }
      isReading = false;
    }

    const channel = new BroadcastChannel(changesChannel);
    channel.onmessage = ({ data }) => data === topic && refresh();
    void refresh();
    return () => {
      isMounted = false;
      channel.close();
    };
  }, [read, topic]);

  return query;
}
