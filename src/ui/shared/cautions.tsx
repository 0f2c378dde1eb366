import type { ReactNode } from 'react';
import { t } from './messages.ts';
import { TitledList } from './text-list.tsx';

/** What an update newly asks for, and any warnings. Nothing if there are neither. */
export function Cautions({ gains, warnings = [] }: { gains: string[]; warnings?: string[] }): ReactNode {
  return (
    gains.length + warnings.length > 0 && (
      <section className="notice warning">
        <TitledList title={t('updateGains')} items={gains} />
        <TitledList title={t('installWarnings')} items={warnings} />
      </section>
    )
  );
}
