import type { ReactNode } from 'react';
import type { PromptView } from '../../core/approval.ts';
import { t } from '../shared/messages.ts';

/** What would run, each with all of its parameters. */
export function WaitingCalls({ calls }: Pick<PromptView, 'calls'>): ReactNode {
  return (
    calls.length > 0 && (
      <section className="card">
        <h2>{t('promptCalls')}</h2>
        {calls.map(({ script, params, cutLength, count }) => (
          <div key={script + params}>
            <code>{script}</code>{' '}
            {count > 1 && <span className="badge warning">{t('promptTimes', String(count))}</span>}
            {params === '{}' ? <p className="muted">{t('promptNoParams')}</p> : <pre className="muted">{params}</pre>}
            {cutLength > 0 && <p className="notice warning">{t('promptParamsCut', cutLength.toLocaleString())}</p>}
          </div>
        ))}
      </section>
    )
  );
}
