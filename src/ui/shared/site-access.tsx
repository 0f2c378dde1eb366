import { type ReactNode, useEffect, useState } from 'react';
import { t } from './messages.ts';
import { openOwnPage, reachesAllSites, settingsUrl, watchSiteAccess } from './platform.ts';

/** Says so while the browser keeps the extension from some sites, or from all until it is clicked. */
export function SiteAccessNotice(): ReactNode {
  const [reachesAll, setReachesAll] = useState(true);
  useEffect(() => {
    const probe = (): void => void reachesAllSites().then(setReachesAll, console.error);
    probe();
    return watchSiteAccess(probe);
  }, []);

  if (reachesAll) return null;
  return (
    <section className="notice warning" role="alert">
      <h2>{t('accessTitle')}</h2>
      <p>{t('accessText')}</p>
      <button type="button" onClick={() => openOwnPage(settingsUrl)}>
        {t('allowOpen')}
      </button>
    </section>
  );
}
