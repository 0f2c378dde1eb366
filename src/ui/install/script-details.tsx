import type { ReactNode } from 'react';
import type { PageApis } from '../../core/api/page-apis.ts';
import { skillsGrant } from '../../core/grants.ts';
import type * as z from '../../core/zod.ts';
import { describeGrant } from '../shared/describe-grant.ts';
import { t } from '../shared/messages.ts';
import { TextList } from '../shared/text-list.tsx';

export type Preview = z.output<PageApis['userscripts.preview']['output']>;

/** What a userscript is and may do. `children` stand between that and its code. */
export function ScriptDetails({
  preview,
  url,
  children,
}: {
  preview: Preview;
  url: string;
  children: ReactNode;
}): ReactNode {
  const { metadata, warnings, installed, code } = preview;
  const sites = [...metadata.matches, ...metadata.includes];
  const powers = [
    ...metadata.grants.filter((grant) => grant === skillsGrant).map(describeGrant),
    ...metadata.connects.map((host) => t('installConnect', host)),
  ];

  return (
    <>
      <div>
        <h1>
          {metadata.name} <span className="muted">{metadata.version}</span>
        </h1>
        <p>{metadata.description}</p>
        {metadata.author && <p className="muted">{t('installBy', metadata.author)}</p>}
        <p className="muted">{t('installFrom', url)}</p>
      </div>
      {installed && (
        <p className="notice">{t('installReplaces', installed.version || t('noVersion'), installed.url)}</p>
      )}
      <section className="card">
        <h2>{t('installSites')}</h2>
        <TextList className="chips" items={sites.length > 0 ? sites : [t('installNowhere')]} />
        <Listed title={t('installExcept')} className="chips" items={metadata.excludes} />
        <Listed title={t('installMay')} items={powers} />
      </section>
      {warnings.length > 0 && (
        <section className="notice warning">
          <Listed title={t('installWarnings')} items={warnings} />
        </section>
      )}
      {children}
      <details className="card">
        <summary>{t('installCode')}</summary>
        <pre>{code}</pre>
      </details>
    </>
  );
}

function Listed({ title, items, className }: { title: string; items: string[]; className?: string }): ReactNode {
  return (
    items.length > 0 && (
      <>
        <h2>{title}</h2>
        <TextList className={className} items={items} />
      </>
    )
  );
}
