import { useMemo, useSyncExternalStore } from 'react';

/** `#/section/id/tab?query`. */
export interface Route {
  section: string;
  id: string;
  tab: string;
  query: URLSearchParams;
}

function subscribe(onChange: () => void): () => void {
  navigation.addEventListener('currententrychange', onChange);
  return () => navigation.removeEventListener('currententrychange', onChange);
}

/** A new object for each navigation, also to the same address, so that a link to a line works twice. */
export function useRoute(): Route {
  const visit = useSyncExternalStore(subscribe, () => `${navigation.currentEntry?.id}${location.hash}`);
  return useMemo(() => {
    const [path = '', query] = visit.split('?');
    const [, section = '', id = '', tab = ''] = path.split('/');
    return { section, id, tab, query: new URLSearchParams(query) };
  }, [visit]);
}

export function skillHref(id: string, tab = '', query: Record<string, string> = {}): string {
  return `#/skills/${id}/${tab}?${new URLSearchParams(query)}`.replace(/\/?\?$/, '');
}
