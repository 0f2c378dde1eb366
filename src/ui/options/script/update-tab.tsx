import { type ReactNode, useCallback } from 'react';
import { call } from '../../shared/background.ts';
import { ErrorNotice, WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { ScriptDetails } from '../../shared/script-details.tsx';
import { useAction } from '../../shared/use-action.ts';
import { useQuery } from '../../shared/use-query.ts';

export function UpdateTab({ id }: { id: string }): ReactNode {
  // Read once, so that what is installed is what the user has been reading.
  const query = useQuery(useCallback(() => call('userscripts.getOffer', { id }), [id]));
  const { perform, isBusy, error } = useAction();

  async function accept(code: string): Promise<void> {
    if (await perform(() => call('userscripts.acceptOffer', { id, code }))) location.hash = `#/scripts/${id}/history`;
  }

  return (
    <WhenReady query={query}>
      {(offer) =>
        offer ? (
          <ScriptDetails preview={offer}>
            <ErrorNotice message={error} />
            <div className="actions">
              <button type="button" className="primary" disabled={isBusy} onClick={() => accept(offer.code)}>
                {t('update')}
              </button>
            </div>
          </ScriptDetails>
        ) : (
          <p className="muted">{t('updateNone')}</p>
        )
      }
    </WhenReady>
  );
}
