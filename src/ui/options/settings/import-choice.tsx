import { type ReactNode, useState } from 'react';
import type { PlanItem } from '../../../core/backup/import-plan.ts';
import { t } from '../../shared/messages.ts';
import type { ImportPreview } from './preview-backup.ts';

interface ImportChoiceProps {
  preview: ImportPreview;
  onStart(items: PlanItem[]): void;
  onCancel(): void;
}

export function ImportChoice({ preview: { source, items }, onStart, onCancel }: ImportChoiceProps): ReactNode {
  // What would overwrite something for good must be ticked by hand.
  const unsafe = items.filter(({ isSafe }) => !isSafe);
  const byHandOnly = unsafe.map(({ item }) => item);
  const [skipped, setSkipped] = useState(() => new Set(byHandOnly));
  const all = items.map(({ item }) => item);
  const chosen = all.filter((item) => !skipped.has(item));

  return (
    <>
      <p>{t('importFound', source)}</p>
      <div className="stack versions">
        {items.map(({ item, facts }, position) => (
          <label key={position} className="tick">
            <input
              type="checkbox"
              disabled={item.kind === 'unreadable'}
              checked={item.kind !== 'unreadable' && !skipped.has(item)}
              onChange={() => setSkipped(skipped.symmetricDifference(new Set([item])))}
            />
            <span>
              <strong>{item.label}</strong>{' '}
              <span className={item.kind === 'unreadable' ? 'problem' : 'muted'}>{facts.join(' · ')}</span>
            </span>
          </label>
        ))}
      </div>
      <p className="muted">{t('importSetsAside')}</p>
      {unsafe
        .filter(({ item }) => !skipped.has(item))
        .map(({ item, facts }) => (
          <p key={item.label} className="notice warning">
            <strong>{item.label}</strong> {facts.join(' · ')}
          </p>
        ))}
      <div className="actions">
        <button type="button" className="primary" disabled={chosen.length === 0} onClick={() => onStart(chosen)}>
          {t('importStart')}
        </button>
        <button type="button" data-repeats onClick={() => setSkipped(new Set(chosen.length > 0 ? all : byHandOnly))}>
          {t(chosen.length > 0 ? 'selectNone' : 'selectAll')}
        </button>
        <button type="button" onClick={onCancel}>
          {t('cancel')}
        </button>
      </div>
    </>
  );
}
