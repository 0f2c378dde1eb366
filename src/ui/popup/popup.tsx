import { type ReactNode, useState } from 'react';
import type { TabScript } from '../../core/api/userscript-page-apis.ts';
import { sitePattern } from '../../core/userscript/effective.ts';
import { AllowUserScripts } from '../shared/allow-user-scripts.tsx';
import { call } from '../shared/background.ts';
import { Brand } from '../shared/brand.tsx';
import { ErrorNotice, WhenReady } from '../shared/feedback.tsx';
import { t } from '../shared/messages.ts';
import { mount } from '../shared/mount.ts';
import { findTab, reloadTab, type Tab } from '../shared/platform.ts';
import { useAction } from '../shared/use-action.ts';
import { useQuery } from '../shared/use-query.ts';
import { OptionsLink, PopupScript } from './popup-script.tsx';
import './popup.css';

async function readTab(): Promise<{ tab: Tab; scripts: TabScript[] }> {
  const tab = await findTab();
  return { tab, scripts: await call('tab.describe', { tabId: tab.id }) };
}

function Popup(): ReactNode {
  const query = useQuery(readTab, 'userscripts');
  const { perform, error } = useAction();
  const [needsReload, setNeedsReload] = useState(false);

  async function change(work: () => Promise<unknown>): Promise<boolean> {
    const isDone = await perform(work);
    if (isDone) setNeedsReload(true);
    return isDone;
  }

  function page({ tab, scripts }: { tab: Tab; scripts: TabScript[] }): ReactNode {
    const groups = [
      [t('popupRan'), scripts.filter(({ hasRun }) => hasRun)],
      [t('popupIdle'), scripts.filter(({ hasRun }) => !hasRun)],
    ] as const;
    return (
      <>
        {scripts.length === 0 && <p className="muted">{t('popupNone')}</p>}
        {groups.map(
          ([title, entries]) =>
            entries.length > 0 && (
              <section key={title}>
                <h2 className="muted">{title}</h2>
                <ul>
                  {entries.map((entry) => (
                    <PopupScript key={entry.script.id} entry={entry} tab={tab} change={change} />
                  ))}
                </ul>
              </section>
            ),
        )}
        {needsReload && (
          <div className="heading" role="status">
            {t('popupReload')}
            <button type="button" onClick={() => reloadTab(tab).then(() => window.close())}>
              {t('popupReloadNow')}
            </button>
          </div>
        )}
        {/^(https?|file):/.test(tab.url) && (
          <OptionsLink className="button" route={`scripts/new?${new URLSearchParams({ match: sitePattern(tab.url) })}`}>
            {t('newForSite')}
          </OptionsLink>
        )}
      </>
    );
  }

  return (
    <>
      <Brand>
        <OptionsLink route="scripts">{t('manage')}</OptionsLink>
      </Brand>
      <main>
        <AllowUserScripts />
        <ErrorNotice message={error} />
        <WhenReady query={query}>{page}</WhenReady>
      </main>
    </>
  );
}

mount(<Popup />);
