import { type ReactNode, useCallback, useRef, useState } from 'react';
import type { Preview } from '../../core/api/userscript-page-apis.ts';
import { pages } from '../../core/pages.ts';
import { effective } from '../../core/userscript/effective.ts';
import type { UserscriptSummary } from '../../core/userscript/model.ts';
import { compareUserscriptVersions } from '../../core/userscript/version.ts';
import { AllowUserScripts } from '../shared/allow-user-scripts.tsx';
import { call } from '../shared/background.ts';
import { ErrorNotice, WhenReady } from '../shared/feedback.tsx';
import { doneWording, type InstallKind, replacementKind } from '../shared/install-kind.ts';
import { type MessageKey, t } from '../shared/messages.ts';
import { MissingResources } from '../shared/missing-resources.tsx';
import { LookAgain } from '../shared/outdated-review.tsx';
import { PauseNotice, readPreferences } from '../shared/pause.tsx';
import { ScriptDetails } from '../shared/script-details.tsx';
import { SiteAccessNotice } from '../shared/site-access.tsx';
import { useAction } from '../shared/use-action.ts';
import { useQuery } from '../shared/use-query.ts';

export function UserscriptInstall({ url }: { url: string }): ReactNode {
  const query = useQuery(useCallback(() => call('userscripts.preview', { url }), [url]));
  return (
    <>
      <AllowUserScripts />
      <SiteAccessNotice />
      <PauseNotice />
      {query.state === 'failed' && <h1>{t('installFailed')}</h1>}
      <WhenReady query={query}>
        {(preview) => (
          <ScriptDetails preview={preview}>
            <InstallButton preview={preview} />
          </ScriptDetails>
        )}
      </WhenReady>
    </>
  );
}

function InstallButton({ preview }: { preview: Preview }): ReactNode {
  const { url, code, installed } = preview;
  const [outlook, setOutlook] = useState<MessageKey>();
  const [incomplete, setIncomplete] = useState<UserscriptSummary>();
  const { perform, isBusy, error } = useAction();
  const kind = kindOf(preview);
  const cancel = useRef<AbortController>(undefined);

  async function install(): Promise<void> {
    cancel.current = new AbortController();
    const { signal } = cancel.current;
    const script = await call('userscripts.install', { url, code, replaces: installed ?? null }, { signal }).catch(
      (cause: unknown) => (signal.aborted ? undefined : Promise.reject(cause)),
    );
    if (!script) return;
    const [isAllowed, { isPaused }] = await Promise.all([call('userscripts.allowed', undefined), readPreferences()]);
    setIncomplete(script);
    setOutlook(outlookOf(script, isAllowed, isPaused));
  }

  if (outlook) {
    return (
      <>
        <div className="notice" role="status">
          {`${t(doneWording[kind])} ${t(outlook)}`}
          <a href={`/${pages.options}#/scripts`}>{t('installManage')}</a>
        </div>
        {incomplete && <MissingResources script={incomplete} onFetched={() => setIncomplete(undefined)} />}
      </>
    );
  }
  return (
    <>
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="button" className="primary" disabled={isBusy} onClick={() => perform(install)}>
          {t(kind)}
        </button>
        {error && <LookAgain />}
        {isBusy && preview.metadata.assets.length > 0 && (
          <>
            <span role="status">{t('installDownloading')}</span>
            <button type="button" onClick={() => cancel.current?.abort()}>
              {t('cancel')}
            </button>
          </>
        )}
      </div>
    </>
  );
}

function kindOf({ metadata: { version }, code, installed }: Preview): InstallKind {
  if (!installed) return 'install';
  const order = version && installed.version ? compareUserscriptVersions(version, installed.version) : undefined;
  return replacementKind(order, code === installed.code);
}

function outlookOf(script: UserscriptSummary, isAllowed: boolean, isPaused: boolean): MessageKey {
  const { rules, runAt } = effective(script);
  if (!script.enabled) return 'outlookOff';
  if (rules.include.length === 0) return 'outlookNowhere';
  if (!isAllowed) return 'outlookNotAllowed';
  if (isPaused) return 'outlookPaused';
  return runAt === 'context-menu' ? 'outlookMenu' : 'outlookRuns';
}
