import { type ReactNode, useCallback } from 'react';
import { call } from '../../shared/background.ts';
import { ErrorNotice, WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { MissingResources } from '../../shared/missing-resources.tsx';
import { nameOf } from '../../shared/script-text.ts';
import { useQuery } from '../../shared/use-query.ts';
import { Tabs } from '../parts/tabs.tsx';
import { UpdateLine } from '../parts/updates.tsx';
import { ValuesTab } from '../parts/values-tab.tsx';
import { CodeTab } from './code-tab.tsx';
import { HistoryTab } from './history-tab.tsx';
import { SettingsTab } from './settings-tab.tsx';
import { UpdateTab } from './update-tab.tsx';

const tabs = [
  { name: 'code', title: t('tabCode') },
  { name: 'settings', title: t('tabSettings') },
  { name: 'values', title: t('tabValues') },
  { name: 'history', title: t('tabHistory') },
  { name: 'update', title: t('tabUpdate') },
];

export function ScriptScreen({ id, tab }: { id: string; tab: string }): ReactNode {
  const query = useQuery(
    useCallback(() => call('userscripts.get', { id }), [id]),
    'userscripts',
    'updates',
  );
  // A script that is removed elsewhere must not take unsaved code with it.
  const script = query.state === 'ready' ? query.data : query.last;
  if (!script) return <WhenReady query={query}>{() => null}</WhenReady>;

  return (
    <>
      <div className="heading">
        <h1>
          {nameOf(script.metadata)} <span className="muted">{script.metadata.version}</span>
        </h1>
        <Tabs
          label={nameOf(script.metadata)}
          base={`#/scripts/${id}`}
          tabs={tabs.filter(({ name }) => name !== 'update' || script.update?.found)}
          current={tab}
        />
      </div>
      <ErrorNotice
        message={query.state === 'failed' ? query.message : script.problem && t('cannotRun', script.problem)}
      />
      <MissingResources script={script} />
      {tab !== 'update' && (
        <UpdateLine
          id={id}
          name={nameOf(script.metadata)}
          update={script.update}
          reviewHref={`#/scripts/${id}/update`}
        />
      )}
      <div className="stack" hidden={tab !== 'code'}>
        <CodeTab id={id} revisionId={script.revisionId} name={script.metadata.name} stored={script.code} />
      </div>
      {tab === 'settings' && <SettingsTab script={script} />}
      {tab === 'values' && <ValuesTab id={id} section="scripts" />}
      {tab === 'history' && <HistoryTab id={id} />}
      {tab === 'update' && <UpdateTab id={id} />}
    </>
  );
}

export function NewScriptScreen({ match }: { match: string | null }): ReactNode {
  const pattern = match?.split(/\s/)[0] ?? 'https://example.com/*';
  const name = match ? `${t('newScript')}: ${/\/\/([^/]*)/.exec(pattern)?.[1] ?? ''}` : t('newScript');
  const header = [
    `@name        ${name}`,
    '@version     1.0',
    '@description ',
    `@match       ${pattern}`,
    '@grant       none',
  ];
  const template = ['==UserScript==', ...header, '==/UserScript=='].map((line) => `// ${line}\n`).join('');
  return (
    <>
      <h1>{t('newScript')}</h1>
      <CodeTab name={name} stored={`${template}\n`} />
    </>
  );
}
