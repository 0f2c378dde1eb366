import type { ReactNode } from 'react';
import type { TabScript } from '../../core/api/userscript-page-apis.ts';
import { sitePattern } from '../../core/userscript/effective.ts';
import { call } from '../shared/background.ts';
import { type MessageKey, t } from '../shared/messages.ts';
import { reloadTab, type Tab } from '../shared/platform.ts';

type Strict = NonNullable<TabScript['strict']>;

interface StrictNoticeProps {
  id: string;
  strict: Strict;
  tab: Tab;
  change(work: () => Promise<unknown>): Promise<boolean>;
}

/** What the site's policy has done to a script, and the one or two things that can be done about it. */
export function StrictNotice({ id, strict, tab, change }: StrictNoticeProps): ReactNode {
  const { url, state, violation, wasKeptOut } = strict;
  const hasFailed = violation !== '' || wasKeptOut;
  const isIsolated = state === 'policy' || state === 'chosen' || (state === 'sandbox' && !violation);
  const choose = (next: 'chosen' | 'kept'): Promise<boolean> =>
    change(() => call('userscripts.setIsolation', { id, site: sitePattern(url), state: next }));
  const cause: MessageKey = wasKeptOut ? 'strictKeptOut' : 'strictStopped';
  const host = new URL(url).hostname || 'file:';

  return (
    <div className={hasFailed ? 'notice warning' : 'notice'}>
      <p>
        {hasFailed
          ? `${t(cause, host)} ${t(isIsolated ? 'strictNextLoad' : 'strictOffer')}`
          : t(isIsolated ? 'strictIsolated' : 'strictBack', host)}
      </p>
      {violation && (
        <p className="muted violation" title={violation}>
          {violation}
        </p>
      )}
      <div className="actions">
        {hasFailed && isIsolated && (
          <button type="button" onClick={() => reloadTab(tab).then(() => window.close())}>
            {t('strictReload')}
          </button>
        )}
        <button type="button" key={String(isIsolated)} onClick={() => choose(isIsolated ? 'kept' : 'chosen')}>
          {t(isIsolated ? 'strictUndo' : 'strictIsolate')}
        </button>
      </div>
    </div>
  );
}
