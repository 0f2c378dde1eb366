import type { ReactNode } from 'react';
import type { StrictSite } from '../../../core/userscript/model.ts';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';

const stateWording = {
  policy: 'strictStatePolicy',
  chosen: 'strictStateChosen',
  sandbox: 'strictStateSandbox',
  kept: 'strictStateKept',
} as const;

/** The sites on which a script's world is not the usual one, or has been decided on. A row stays when it is switched. */
export function StrictSites({ id, sites }: { id: string; sites: StrictSite[] }): ReactNode {
  const { perform, isBusy, error } = useAction();
  if (sites.length === 0) return null;
  return (
    <div className="stack">
      <h2>{t('strictSites')}</h2>
      <ErrorNotice message={error} />
      {sites
        .toSorted((a, b) => a.site.localeCompare(b.site))
        .map(({ site, state }) => {
          const label = t(state === 'kept' ? 'strictIsolate' : 'strictUndo');
          const next = state === 'kept' ? 'chosen' : 'kept';
          return (
            <div key={site} className="heading">
              <p>
                <code>{site}</code> <span className="muted">{t(stateWording[state])}</span>
              </p>
              <button
                type="button"
                disabled={isBusy}
                aria-label={`${label}: ${site}`}
                onClick={() => perform(() => call('userscripts.setIsolation', { id, site, state: next }))}
              >
                {label}
              </button>
            </div>
          );
        })}
    </div>
  );
}
