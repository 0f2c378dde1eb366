import { type ReactNode, type SyntheticEvent, useCallback, useState } from 'react';
import type { ConfigValue } from '../../../core/skill/model.ts';
import { call, type Result } from '../../shared/background.ts';
import { ErrorNotice, WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { type Query, useQuery } from '../../shared/use-query.ts';
import { closeDialog, Dialog } from '../parts/dialog.tsx';
import { useUnsavedGuard } from '../parts/use-unsaved-guard.ts';
import { skillHref } from '../route.ts';
import { ConfigInput } from './config-input.tsx';

type Stored = Result<'skills.getConfig'>;

function useStoredConfig(id: string): Query<Stored> {
  return useQuery(
    useCallback(() => call('skills.getConfig', { id }), [id]),
    'skills',
  );
}

export function ConfigTab({ id }: { id: string }): ReactNode {
  return (
    <section className="card">
      <WhenReady query={useStoredConfig(id)}>
        {(stored) =>
          Object.keys(stored.config).length > 0 ? (
            <ConfigForm id={id} stored={stored} />
          ) : (
            <p className="muted">{t('configNone')}</p>
          )
        }
      </WhenReady>
    </section>
  );
}

export function ConfigDialog({ id, name, onClose }: { id: string; name: string; onClose(): void }): ReactNode {
  const query = useStoredConfig(id);
  // Opened once the fields are there, so that the first one gets the focus.
  return (
    query.state !== 'loading' && (
      <Dialog title={t('configureNamed', name)} onClose={onClose}>
        <WhenReady query={query}>{(stored) => <ConfigForm id={id} stored={stored} onDone={closeDialog} />}</WhenReady>
      </Dialog>
    )
  );
}

function ConfigForm({ id, stored, onDone }: { id: string; stored: Stored; onDone?(): void }): ReactNode {
  const { config, values, secretKeys, unfitKeys } = stored;
  const [changes, setChanges] = useState(new Map<string, ConfigValue | null>());
  const [hasSaved, setSaved] = useState(false);
  const { perform, isBusy, error } = useAction();
  useUnsavedGuard(!onDone && changes.size > 0, skillHref(id, 'config'));

  const storedOf = (key: string): ConfigValue | undefined => (Object.hasOwn(values, key) ? values[key] : undefined);

  /** A field that is back to how it was is no change, and follows the store again. An emptied secret is such a field. */
  function change(key: string, value: ConfigValue | null): void {
    const next = new Map(changes).set(key, value);
    if (value !== null && String(value) === String(storedOf(key) ?? '')) next.delete(key);
    setChanges(next);
  }

  async function save(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (!(await perform(() => call('skills.setConfig', { id, changes: Object.fromEntries(changes) })))) return;
    setChanges(new Map());
    setSaved(true);
    onDone?.();
  }

  return (
    <form className="stack" onSubmit={save} data-ask-on-escape={changes.size > 0 ? t('discardConfirm') : undefined}>
      {Object.entries(config).map(([key, field]) => (
        <ConfigInput
          key={key}
          name={key}
          field={secretKeys.includes(key) ? { ...field, secret: true } : field}
          value={changes.has(key) ? changes.get(key) : storedOf(key)}
          isUnfit={unfitKeys.includes(key) && !changes.has(key)}
          holdsSecret={secretKeys.includes(key) && !changes.has(key)}
          onChange={(value) => change(key, value)}
        />
      ))}
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="submit" className="primary" data-saves disabled={isBusy}>
          {t('save')}
        </button>
        {onDone && (
          <button type="button" onClick={onDone}>
            {t('cancel')}
          </button>
        )}
        <span className="muted" role="status">
          {changes.size > 0 ? t('unsaved') : hasSaved && t('saved')}
        </span>
      </div>
    </form>
  );
}
