import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { splitLines } from '../../../core/lines.ts';
import { missingFrom } from '../../../core/userscript/gains.ts';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { useKeptWork, useUnsavedGuard } from '../parts/use-unsaved-guard.ts';

const address = '#/settings';

/** Follows the store until the user types, and then saves only the lines that were added or taken away. */
export function BlockedSites({ stored }: { stored: string[] }): ReactNode {
  const [edit, setEdit] = useKeptWork<{ text: string; base: string[] }>(address);
  const [hasSaved, setSaved] = useState(false);
  const { perform, isBusy, error } = useAction();
  const { text = stored.join('\n'), base = stored } = edit ?? {};
  const lines = splitLines(text)
    .map((line) => line.trim())
    .filter(Boolean);
  const change = { add: missingFrom(base, lines), remove: missingFrom(lines, base) };
  const isUnsaved = change.add.length + change.remove.length > 0;
  useUnsavedGuard(isUnsaved, address, edit);

  async function save(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (!(await perform(() => call('preferences.changeBlockedSites', change)))) return;
    // What was typed during the save is still unsaved.
    setEdit((latest) => (latest === edit || !latest ? undefined : { ...latest, base: lines }));
    setSaved(true);
  }

  return (
    <form className="card form" onSubmit={save}>
      <div>
        <h2>{t('blockedSites')}</h2>
        <p className="muted">{t('blockedSitesText')}</p>
      </div>
      <textarea
        aria-label={t('blockedSites')}
        value={text}
        placeholder="bank.example"
        spellCheck={false}
        onChange={({ target }) => setEdit({ text: target.value, base })}
      />
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="submit" data-saves disabled={isBusy}>
          {t('save')}
        </button>
        <span className="muted" role="status">
          {isUnsaved ? t('unsaved') : hasSaved && t('saved')}
        </span>
      </div>
    </form>
  );
}
