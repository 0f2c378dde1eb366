import type { ReactNode } from 'react';
import { call } from '../shared/background.ts';
import { t } from '../shared/messages.ts';
import { useQuery } from '../shared/use-query.ts';
import { type Item, ItemList } from './item-list.tsx';

async function readScripts(): Promise<Item[]> {
  const scripts = await call('userscripts.list', undefined);
  return scripts.map(({ id, enabled, metadata: { name, version, description, matches, includes } }) => ({
    id,
    enabled,
    name,
    version,
    description,
    chips: [...matches, ...includes],
  }));
}

export function ScriptsScreen(): ReactNode {
  const query = useQuery(readScripts, 'userscripts');
  const empty = { title: t('scriptsEmptyTitle'), text: t('scriptsEmptyText') };
  return <ItemList kind="userscripts" title={t('navScripts')} empty={empty} query={query} />;
}
