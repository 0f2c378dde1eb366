import { type ReactNode, useState } from 'react';
import type { Preview } from '../../core/api/userscript-page-apis.ts';
import { pages } from '../../core/pages.ts';
import { AllowUserScripts } from '../shared/allow-user-scripts.tsx';
import { call } from '../shared/background.ts';
import { Brand } from '../shared/brand.tsx';
import { ErrorNotice, WhenReady } from '../shared/feedback.tsx';
import { t } from '../shared/messages.ts';
import { mount } from '../shared/mount.ts';
import { ScriptDetails } from '../shared/script-details.tsx';
import { useAction } from '../shared/use-action.ts';
import { useQuery } from '../shared/use-query.ts';

// The redirect appends the script's address as it is, with its own query.
const url = location.search.replace(/^\?url=/, '');

const readPreview = (): Promise<Preview> => call('userscripts.preview', { url });

function InstallPage(): ReactNode {
  const query = useQuery(readPreview);
  return (
    <>
      <title>{t('installTitle')}</title>
      <Brand />
      <main>
        <AllowUserScripts />
        {query.state === 'failed' && <h1>{t('installFailed')}</h1>}
        <WhenReady query={query}>
          {(preview) => (
            <ScriptDetails preview={preview}>
              <InstallButton code={preview.code} />
            </ScriptDetails>
          )}
        </WhenReady>
      </main>
    </>
  );
}

function InstallButton({ code }: { code: string }): ReactNode {
  const [isInstalled, setInstalled] = useState(false);
  const { perform, isBusy, error } = useAction();
  const install = async (): Promise<void> =>
    setInstalled(await perform(() => call('userscripts.install', { url, code })));

  if (isInstalled) {
    return (
      <div className="notice" role="status">
        {t('installed')}
        <a href={`/${pages.options}#/scripts`}>{t('installManage')}</a>
      </div>
    );
  }
  return (
    <>
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="button" className="primary" disabled={isBusy} onClick={install}>
          {t('install')}
        </button>
      </div>
    </>
  );
}

mount(<InstallPage />);
