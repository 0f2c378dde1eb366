import { type ReactNode, useState } from 'react';
import type { PlanItem } from '../../../core/backup/import-plan.ts';
import { t } from '../../shared/messages.ts';
import type { ImportPreview } from './backup-actions.ts';

interface ImportChoiceProps {
  preview: ImportPreview;
  onStart(items: PlanItem[]): void;
  onCancel(): void;
}

export function ImportChoice({
  preview: { source, items, replacing },
  onStart,
  onCancel,
}: ImportChoiceProps): ReactNode {
  const [skipped, setSkipped] = useState(new Set<PlanItem>());

  return (
    <>
      <p>{t('importFound', source)}</p>
      <div className="stack versions">
        {Array.from(items.entries(), ([position, item]) => (
          <label key={position} className="tick">
            <input
              type="checkbox"
              disabled={item.kind === 'unreadable'}
              checked={item.kind !== 'unreadable' && !skipped.has(item)}
              onChange={() => setSkipped(skipped.symmetricDifference(new Set([item])))}
            />
            <span>
              <strong>{item.label}</strong>{' '}
              <span className={item.kind === 'unreadable' ? 'problem' : 'muted'}>
                {describe(item, replacing.get(item))}
              </span>
            </span>
          </label>
        ))}
      </div>
      <div className="actions">
        <button type="button" className="primary" onClick={() => onStart(items.filter((item) => !skipped.has(item)))}>
          {t('importStart')}
        </button>
        <button type="button" onClick={onCancel}>
          {t('cancel')}
        </button>
      </div>
    </>
  );
}

function describe(item: PlanItem, installedVersion: string | undefined): string {
  if (item.kind === 'unreadable') return item.reason;
  const own =
    item.kind === 'skill'
      ? [t('kindSkill')]
      : [
          item.metadata.version,
          item.data.values.length > 0 && t('importValues', String(item.data.values.length)),
          item.note,
        ];
  return [
    ...own,
    !item.data.enabled && t('importOff'),
    installedVersion !== undefined && t('importReplaces', installedVersion || t('noVersion')),
  ]
    .filter(Boolean)
    .join(' · ');
}
