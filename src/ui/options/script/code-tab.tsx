import { lazy, type ReactNode, Suspense, useState } from 'react';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { EditorTools } from '../editor-tools/editor-tools.tsx';
import { useSaveKey } from '../parts/use-save-key.ts';
import { useKeptWork, useUnsavedGuard } from '../parts/use-unsaved-guard.ts';

const UserscriptEditor = lazy(() => import('../../editor/userscript-editor.tsx'));

const fileName = 'script.user.js';

/** Without an id, `stored` is a template and saving makes a new script. */
export function CodeTab({ id, name, stored }: { id?: string; name: string; stored: string }): ReactNode {
  const address = `#/scripts/${id ?? 'new'}`;
  /** `base` is the stored code that the edits began from, or were last saved as. */
  const [draft, setDraft] = useKeptWork<{ code: string; base: string }>(address);
  const [lastSaved, setLastSaved] = useState<string>();
  const { perform, isBusy, error } = useAction();
  if (draft?.code === stored) setDraft(undefined);

  const code = draft?.code ?? stored;
  const isUnsaved = draft !== undefined && draft.code !== lastSaved;
  useUnsavedGuard(isUnsaved, address, draft);

  async function save(): Promise<void> {
    if (isBusy) return;
    await perform(async () => {
      const saved = await call('userscripts.save', { id, code });
      setLastSaved(code);
      if (!id) navigation.navigate(`#/scripts/${saved.id}`, { history: 'replace', info: 'saved' });
    });
  }

  useSaveKey(save);
  const edit = (next: string): void => setDraft((before) => ({ code: next, base: before?.base ?? stored }));

  const status = isUnsaved ? t('unsaved') : t(code === lastSaved ? 'saved' : 'saveHint');
  return (
    <>
      <div className="actions">
        <button type="button" className="primary" disabled={isBusy} onClick={save}>
          {t('save')}
        </button>
        <EditorTools
          edited={{ kind: 'userscript', name, files: new Map([[fileName, code]]) }}
          onChange={(files) => edit(String(files.get(fileName)))}
        />
        <span className="muted" role="status">
          {status}
        </span>
      </div>
      <ErrorNotice message={error} />
      {isUnsaved && stored !== draft.base && stored !== lastSaved && (
        <p className="notice warning">{t('changedElsewhere')}</p>
      )}
      <Suspense>
        <UserscriptEditor code={code} onChange={edit} />
      </Suspense>
    </>
  );
}
