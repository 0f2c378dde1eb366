import { type ChangeEvent, type ReactNode, type SyntheticEvent, useState } from 'react';
import {
  type RuleLists,
  ruleLists,
  runAtValues,
  type UserscriptSummary,
  worlds,
} from '../../../core/userscript/model.ts';
import { isEmptyChange } from '../../../core/userscript/settings-change.ts';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { Tick } from '../../shared/tick.tsx';
import { useAction } from '../../shared/use-action.ts';
import { useKeptWork, useUnsavedGuard } from '../parts/use-unsaved-guard.ts';
import { changeOf, type Edits, type Fields, toFields } from './settings-form.ts';
import { StrictSites } from './strict-sites.tsx';

const tagNames: Record<keyof RuleLists, string> = {
  matches: '@match',
  includes: '@include',
  excludes: '@exclude',
  excludeMatches: '@exclude-match',
  connects: '@connect',
};

const worldWording = { page: 'worldPage', isolated: 'worldIsolated' } as const;

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** Each field follows the store until the user types in it. */
export function SettingsTab({
  script: { id, metadata, settings, installUrl, strictSites = [] },
}: {
  script: UserscriptSummary;
}): ReactNode {
  const address = `#/scripts/${id}/settings`;
  const [edits = {}, setEdits] = useKeptWork<Edits>(address);
  const [hasSaved, setSaved] = useState(false);
  const { perform, isBusy, error } = useAction();
  const stored = toFields(settings);
  const change = changeOf(stored, edits);
  const isUnsaved = !isEmptyChange(change);
  useUnsavedGuard(isUnsaved, address, edits);

  const textOf = (name: keyof Fields): string => edits[name]?.text ?? stored[name];
  function edit(name: keyof Fields, text: string): void {
    const { [name]: earlier, ...others } = edits;
    const base = earlier?.base ?? stored[name];
    setEdits(text === base ? others : { ...others, [name]: { text, base } });
  }
  const field = (name: keyof Fields): { value: string; onChange(event: ChangeEvent<Control>): void } => ({
    value: textOf(name),
    onChange: ({ target }) => edit(name, target.value),
  });
  const tick = (name: keyof Fields, label: string, className?: string): ReactNode => (
    <Tick
      className={className}
      isTicked={textOf(name) !== ''}
      onChange={(isTicked) => edit(name, isTicked ? 'true' : '')}
    >
      {label}
    </Tick>
  );

  async function save(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (!(await perform(() => call('userscripts.changeSettings', { id, change })))) return;
    // What was typed during the save is still unsaved.
    setEdits((latest = {}) =>
      Object.fromEntries(Object.entries(latest).filter(([name, one]) => one !== edits[name as keyof Fields])),
    );
    setSaved(true);
  }

  return (
    <form className="stack" onSubmit={save}>
      <section className="card form">
        <label>
          {t('settingTags')}
          <input {...field('tags')} />
        </label>
        <label>
          {t('settingRunAt')}
          <select {...field('runAt')}>
            <option value="">{t('asHeader', metadata.runAt)}</option>
            {runAtValues.map((value) => (
              <option key={value}>{value}</option>
            ))}
          </select>
        </label>
        <label>
          {t('settingFrames')}
          <select {...field('noframes')}>
            <option value="">{t('asHeader', t(metadata.noframes ? 'framesTop' : 'framesAll'))}</option>
            <option value="false">{t('framesAll')}</option>
            <option value="true">{t('framesTop')}</option>
          </select>
        </label>
        <label>
          {t('settingWorld')}
          <select {...field('world')} aria-describedby="world-text">
            <option value="">{t('asHeader', t(worldWording[metadata.world]))}</option>
            {worlds.map((world) => (
              <option key={world} value={world}>
                {t(worldWording[world])}
              </option>
            ))}
          </select>
        </label>
        <p id="world-text" className="muted">
          {t('settingWorldText')}
        </p>
        <StrictSites id={id} sites={strictSites} />
        <label>
          {t('settingUpdateUrl')}
          <input {...field('updateUrl')} placeholder={metadata.downloadUrl || installUrl} />
        </label>
        {tick('checksUpdates', t('settingChecks'))}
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
              <textarea aria-label={tagNames[list]} {...field(list)} spellCheck={false} />
            </label>
            {metadata[list].length > 0 && tick(`keeps-${list}`, t('keepOwn', metadata[list].join('  ')), 'muted')}
          </div>
        ))}
      </section>
      <ErrorNotice message={error} />
      <div className="actions">
        <button type="submit" className="primary" data-saves disabled={isBusy}>
          {t('save')}
        </button>
        <span className="muted" role="status">
          {isUnsaved ? t('unsaved') : hasSaved && t('saved')}
        </span>
      </div>
    </form>
  );
}
