import type { ReactNode } from 'react';
import { call } from '../../shared/background.ts';
import { WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { LinkedError } from '../parts/linked-error.tsx';
import { useSaveKey } from '../parts/use-save-key.ts';
import { skillHref } from '../route.ts';
import type { Skill } from '../skill/use-skill.ts';
import { FilesEditor } from './files-editor.tsx';
import { RunPanel } from './run-panel.tsx';
import { useBuffers } from './use-buffers.ts';
import './workbench.css';

interface WorkbenchProps {
  skill: Skill;
  query: URLSearchParams;
  showsEditor: boolean;
}

/** The editor beside the Run panel. Saving makes a draft, and callers get nothing until it is published. */
export function Workbench({ skill, query, showsEditor }: WorkbenchProps): ReactNode {
  const buffers = useBuffers(skill);
  const { files, isUnsaved } = buffers;
  const { perform, isBusy, error } = useAction();
  const save = (): unknown => isBusy || perform(buffers.save);
  const publish = (): unknown =>
    perform(async () => call('revisions.publish', { id: skill.id, revisionId: await buffers.save() }));
  useSaveKey(save);

  return (
    <div className={showsEditor ? 'workbench wide' : 'workbench'}>
      <div className="stack" hidden={!showsEditor}>
        <div className="actions">
          <button type="button" className="primary" disabled={isBusy} onClick={save}>
            {t('saveDraft')}
          </button>
          <button type="button" disabled={isBusy || !(isUnsaved || skill.draftId)} onClick={publish}>
            {t('publish')}
          </button>
          {isUnsaved && (
            <button type="button" className="quiet" onClick={() => confirm(t('discardConfirm')) && buffers.discard()}>
              {t('discard')}
            </button>
          )}
          <span className="muted" role="status">
            {isUnsaved ? t('unsaved') : t(skill.draftId ? 'draftSaved' : 'editorPublished')}
          </span>
        </div>
        {error && (
          <LinkedError
            text={error}
            paths={[...(files?.keys() ?? [])]}
            hrefFor={(file, line) => skillHref(skill.id, 'edit', { file, line })}
          />
        )}
        {buffers.isOutdated && <p className="notice warning">{t('skillChangedElsewhere')}</p>}
        {files ? (
          <FilesEditor files={files} query={query} onChange={buffers.change} />
        ) : (
          <WhenReady query={buffers.loading}>{() => null}</WhenReady>
        )}
      </div>
      <RunPanel skill={skill} query={query} isUnsaved={isUnsaved} saveDraft={buffers.save} />
    </div>
  );
}
