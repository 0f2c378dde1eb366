import { type ChangeEvent, type ReactNode, useState } from 'react';
import type { PlanItem } from '../../../core/backup/import-plan.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { TextList } from '../../shared/text-list.tsx';
import { useAction } from '../../shared/use-action.ts';
import { useUnsavedGuard } from '../parts/use-unsaved-guard.ts';
import type { ImportPreview, ImportReport } from './backup-actions.ts';
import { ImportChoice } from './import-choice.tsx';

type Step =
  | { name: 'choosing'; preview: ImportPreview }
  | { name: 'importing'; done: number; total: number }
  | { name: 'finished'; report: ImportReport; total: number };

const loadActions = (): Promise<typeof import('./backup-actions.ts')> => import('./backup-actions.ts');

export function ImportSection(): ReactNode {
  const [step, setStep] = useState<Step>();
  const { perform, isBusy, error } = useAction();
  useUnsavedGuard(isBusy && step?.name === 'importing', '#/settings');

  function choose({ target }: ChangeEvent<HTMLInputElement>): void {
    const [file] = target.files ?? [];
    // So that choosing the same file again counts as a change.
    target.value = '';
    setStep(undefined);
    if (file)
      void perform(async () => setStep({ name: 'choosing', preview: await (await loadActions()).previewBackup(file) }));
  }

  function start(preview: ImportPreview, items: PlanItem[]): void {
    const total = items.length;
    setStep({ name: 'importing', done: 0, total });
    void perform(async () => {
      const report = await (await loadActions()).runImport(preview, items, (done) =>
        setStep({ name: 'importing', done, total }),
      );
      setStep({ name: 'finished', report, total });
    });
  }

  return (
    <section className="card form">
      <h2>{t('importTitle')}</h2>
      <p className="muted">{t('importText')}</p>
      <input type="file" aria-label={t('importFile')} accept=".zip,.json,.txt" disabled={isBusy} onChange={choose} />
      <ErrorNotice message={error} />
      {step?.name === 'choosing' && (
        <ImportChoice
          preview={step.preview}
          onStart={(items) => start(step.preview, items)}
          onCancel={() => setStep(undefined)}
        />
      )}
      {step?.name === 'importing' && <progress aria-label={t('importProgress')} value={step.done} max={step.total} />}
      {step?.name === 'finished' && (
        <div className={step.report.lines.length > 0 ? 'notice warning' : 'notice'} role="status">
          <p>{t('importDone', String(step.report.importedCount), String(step.total))}</p>
          <TextList items={step.report.lines} />
        </div>
      )}
    </section>
  );
}
