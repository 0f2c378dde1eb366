import type { ReactNode } from 'react';
import { withoutFinalDot } from '../../core/userscript/url-rules.ts';
import { call } from '../shared/background.ts';
import { t } from '../shared/messages.ts';
import { openOwnPage, settingsUrl, type Tab } from '../shared/platform.ts';

export interface Site {
  tab: Tab;
  /** The entries of the blocked sites that fit it. */
  blockers: string[];
  /** Whether the browser lets the extension into it. */
  isReachable: boolean;
}

interface SiteProps {
  site: Site;
  change(work: () => Promise<unknown>): Promise<boolean>;
}

/** Says why no script can run in this tab, if none can. */
export function SiteNotice({ site: { tab, blockers, isReachable }, change }: SiteProps): ReactNode {
  if (blockers.length > 0) {
    return (
      <section className="notice warning" role="status">
        <p>{t('siteBlocked', blockers.join(', '))}</p>
        <button
          type="button"
          onClick={() => change(() => call('preferences.changeBlockedSites', { add: [], remove: blockers }))}
        >
          {t('siteUnblock')}
        </button>
      </section>
    );
  }
  if (!/^(https?|file):/.test(tab.url)) return null;
  return (
    !isReachable && (
      <section className="notice warning" role="alert">
        <p>{t(tab.url.startsWith('file:') ? 'siteNoFiles' : 'siteNoAccess')}</p>
        <button type="button" onClick={() => openOwnPage(settingsUrl)}>
          {t('allowOpen')}
        </button>
      </section>
    )
  );
}

export function BlockButton({ site: { tab, blockers }, change }: SiteProps): ReactNode {
  if (!/^https?:/.test(tab.url) || blockers.length > 0) return null;
  const host = withoutFinalDot(new URL(tab.url).hostname);
  return (
    <button
      type="button"
      className="quiet"
      onClick={() => change(() => call('preferences.changeBlockedSites', { add: [host], remove: [] }))}
    >
      {t('siteBlock', host)}
    </button>
  );
}
