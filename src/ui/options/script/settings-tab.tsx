import { type ReactNode, type SyntheticEvent, useState } from 'react';
import {
  type RuleLists,
  ruleLists,
  runAtValues,
  type UserscriptSettings,
  type UserscriptSummary,
} from '../../../core/userscript/model.ts';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { useUnsavedGuard } from '../parts/use-unsaved-guard.ts';

const tagNames: Record<keyof RuleLists, string> = {
  matches: '@match',
  includes: '@include',
  excludes: '@exclude',
  excludeMatches: '@exclude-match',
  connects: '@connect',
};

export function SettingsTab({
  script: { id, metadata, settings, installUrl },
}: {
  script: UserscriptSummary;
}): ReactNode {
  const [state, setState] = useState<'stored' | 'unsaved' | 'saved'>('stored');
  const { perform, isBusy, error } = useAction();
  useUnsavedGuard(state === 'unsaved', `#/scripts/${id}/settings`);

  async function save(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const entered = readForm(new FormData(event.currentTarget));
    if (await perform(() => call('userscripts.setSettings', { id, settings: entered }))) setState('saved');
  }

  return (
    <form className="stack" onSubmit={save} onChange={() => setState('unsaved')}>
      <section className="card form">
        <label>
          {t('settingTags')}
          <input name="tags" defaultValue={settings.tags.join(', ')} />
        </label>
        <label>
          {t('settingRunAt')}
          <select name="runAt" defaultValue={settings.runAt ?? ''}>
            <option value="">{t('asHeader', metadata.runAt)}</option>
            {runAtValues.map((value) => (
              <option key={value}>{value}</option>
            ))}
          </select>
        </label>
        <label>
          {t('settingFrames')}
          <select name="noframes" defaultValue={String(settings.noframes ?? '')}>
            <option value="">{t('asHeader', t(metadata.noframes ? 'framesTop' : 'framesAll'))}</option>
            <option value="false">{t('framesAll')}</option>
            <option value="true">{t('framesTop')}</option>
          </select>
        </label>
        <label>
          {t('settingUpdateUrl')}
          <input name="updateUrl" defaultValue={settings.updateUrl} placeholder={metadata.downloadUrl || installUrl} />
        </label>
        <label className="tick">
          <input type="checkbox" name="checksUpdates" defaultChecked={settings.checksUpdates} /> {t('settingChecks')}
        </label>
      </section>
      <section className="card form">
        <div>
          <h2>{t('rulesTitle')}</h2>
          <p className="muted">{t('rulesText')}</p>
        </div>
        {ruleLists.map((list) => (
          <div key={list}>
            <label>
              {tagNames[list]}
              <textarea name={list} defaultValue={settings.added[list].join('\n')} spellCheck={false} />
            </label>
            <label className="tick muted" hidden={metadata[list].length === 0}>
              <input type="checkbox" name="kept" value={list} defaultChecked={!settings.ignored.includes(list)} />{' '}
              {t('keepOwn', metadata[list].join('  '))}
            </label>
          </div>
        ))}
      </section>
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="submit" className="primary" disabled={isBusy}>
          {t('save')}
        </button>
        <span className="muted" role="status">
          {state !== 'stored' && t(state)}
        </span>
      </div>
    </form>
  );
}

function readForm(form: FormData): UserscriptSettings {
  const text = (name: string): string => String(form.get(name) ?? '').trim();
  const items = (name: string, separator: RegExp): string[] => [
    ...new Set(
      text(name)
        .split(separator)
        .map((item) => item.trim())
        .filter(Boolean),
    ),
  ];
  // People paste whole header lines too.
  const lines = (name: string): string[] => items(name, /\n/).map((line) => line.replace(/^(\/\/\s*)?@[\w-]+\s+/, ''));
  return {
    tags: items('tags', /[,，]/),
    checksUpdates: form.has('checksUpdates'),
    updateUrl: text('updateUrl'),
    added: Object.fromEntries(ruleLists.map((list) => [list, lines(list)])) as RuleLists,
    ignored: ruleLists.filter((list) => !form.getAll('kept').includes(list)),
    runAt: runAtValues.find((value) => value === text('runAt')),
    noframes: text('noframes') === '' ? undefined : text('noframes') === 'true',
  };
}
