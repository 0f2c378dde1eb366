import { lazy, type ReactNode, Suspense, useState } from 'react';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { EditorTools } from '../editor-tools/editor-tools.tsx';
import { useKeptWork, useUnsavedGuard } from '../parts/use-unsaved-guard.ts';

const UserscriptEditor = lazy(() => import('../../editor/userscript-editor.tsx'));

const fileName = 'script.user.js';

interface CodeTabProps {
  id?: string;
  revisionId?: string;
  name: string;
  stored: string;
}

/** Without an id, `stored` is a template and saving makes a new script. */
export function CodeTab({ id, revisionId, name, stored }: CodeTabProps): ReactNode {
  const address = `#/scripts/${id ?? 'new'}`;
  /** `base` is the stored code that the edits began from, or were last saved as. */
  const [draft, setDraft] = useKeptWork<{ code: string; base: string }>(address);
  const [saved, setSaved] = useState<{ code: string; revisionId: string; replacedId?: string }>();
  const lastSaved = saved?.code;
  const { perform, isBusy, error } = useAction();
  if (draft?.code === stored) setDraft(undefined);
  if (saved?.replacedId && saved.replacedId !== revisionId) setSaved({ ...saved, replacedId: undefined });

  const code = draft?.code ?? stored;
  const isUnsaved = draft !== undefined && draft.code !== lastSaved;
  useUnsavedGuard(isUnsaved, address, draft);

  async function save(): Promise<void> {
    if (isBusy) return;
    await perform(async () => {
      // A second save can come before the first has been read back.
      const editedId = saved && saved.replacedId === revisionId ? saved.revisionId : revisionId;
      const made = await call('userscripts.save', { id, code, editedId });
      setSaved({ code, revisionId: made.revisionId, replacedId: revisionId });
      if (!id) navigation.navigate(`#/scripts/${made.id}`, { history: 'replace', info: 'saved' });
    });
  }

  const edit = (next: string): void => setDraft((before) => ({ code: next, base: before?.base ?? stored }));

  const status = isUnsaved ? t('unsaved') : t(code === lastSaved ? 'saved' : 'saveHint');
  return (
    <>
      <div className="actions">
        <button type="button" className="primary" data-saves disabled={isBusy} onClick={save}>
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
