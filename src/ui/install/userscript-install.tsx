import { type ReactNode, useCallback, useState } from 'react';
import { pages } from '../../core/pages.ts';
import { AllowUserScripts } from '../shared/allow-user-scripts.tsx';
import { call } from '../shared/background.ts';
import { ErrorNotice, WhenReady } from '../shared/feedback.tsx';
import { t } from '../shared/messages.ts';
import { ScriptDetails } from '../shared/script-details.tsx';
import { useAction } from '../shared/use-action.ts';
import { useQuery } from '../shared/use-query.ts';

export function UserscriptInstall({ url }: { url: string }): ReactNode {
  const query = useQuery(useCallback(() => call('userscripts.preview', { url }), [url]));
  return (
    <>
      <AllowUserScripts />
      {query.state === 'failed' && <h1>{t('installFailed')}</h1>}
      <WhenReady query={query}>
        {(preview) => (
          <ScriptDetails preview={preview}>
            <InstallButton url={url} code={preview.code} />
          </ScriptDetails>
        )}
      </WhenReady>
    </>
  );
}

function InstallButton({ url, code }: { url: string; code: string }): ReactNode {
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
