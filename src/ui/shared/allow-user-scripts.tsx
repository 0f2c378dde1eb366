import { type ReactNode, useEffect, useState } from 'react';
import { call } from './background.ts';
import { t } from './messages.ts';
import { openOwnPage, settingsUrl } from './platform.ts';

const probeIntervalMs = 1000;

/** Says how to switch on "Allow User Scripts", for as long as it is off. No event reports that switch. */
export function AllowUserScripts(): ReactNode {
  const [isAllowed, setAllowed] = useState(true);

  useEffect(() => {
    const probe = (): void => void call('userscripts.allowed', undefined).then(setAllowed, console.error);
    const timer = isAllowed ? undefined : setInterval(probe, probeIntervalMs);
    probe();
    window.addEventListener('focus', probe);
    return () => {
      clearInterval(timer);
      window.removeEventListener('focus', probe);
    };
  }, [isAllowed]);

  if (isAllowed) return null;
  return (
    <section className="notice warning" role="alert">
      <h2>{t('allowTitle')}</h2>
      <p>{t('allowText')}</p>
      <ol>
        <li>
          {t('allowStep1')} <code>{settingsUrl}</code>
        </li>
        <li>{t('allowStep2')}</li>
        <li>{t('allowStep3')}</li>
      </ol>
      <button type="button" onClick={() => openOwnPage(settingsUrl)}>
        {t('allowOpen')}
      </button>
    </section>
  );
}
