import { type ReactNode, type SyntheticEvent, useCallback, useEffect, useRef, useState } from 'react';
import type { ConfigValue } from '../../../core/skill/model.ts';
import { call } from '../../shared/background.ts';
import { ErrorNotice, WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { useQuery } from '../../shared/use-query.ts';
import { ConfigInput } from './config-input.tsx';

export function ConfigDialog({ id, name, onClose }: { id: string; name: string; onClose(): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const query = useQuery(useCallback(() => call('skills.getConfig', { id }), [id]));
  const [changes, setChanges] = useState(new Map<string, ConfigValue>());
  const { perform, isBusy, error } = useAction();

  // Opened once the fields are there, so that the first one gets the focus.
  useEffect(() => {
    if (query.state !== 'loading') dialog.current?.showModal();
  }, [query.state]);

  async function save(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (await perform(() => call('skills.setConfig', { id, changes: Object.fromEntries(changes) })))
      dialog.current?.close();
  }

  return (
    <dialog ref={dialog} onClose={onClose} aria-label={t('configureNamed', name)}>
      <form onSubmit={save}>
        <h2>{t('configureNamed', name)}</h2>
        <WhenReady query={query}>
          {({ config, values, secretKeys }) =>
            Object.entries(config).map(([key, field]) => (
              <ConfigInput
                key={key}
                name={key}
                field={secretKeys.includes(key) ? { ...field, secret: true } : field}
                value={changes.get(key) ?? (Object.hasOwn(values, key) ? values[key] : undefined)}
                holdsSecret={secretKeys.includes(key) && !changes.has(key)}
                onChange={(value) => setChanges(new Map(changes).set(key, value))}
              />
            ))
          }
        </WhenReady>
        <ErrorNotice message={error} />
        <div className="actions">
          <button type="submit" className="primary" disabled={isBusy}>
            {t('save')}
          </button>
          <button type="button" onClick={() => dialog.current?.close()}>
            {t('cancel')}
          </button>
        </div>
      </form>
    </dialog>
  );
}
