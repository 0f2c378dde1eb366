import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { call } from '../../shared/background.ts';
import { ErrorNotice } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { useAction } from '../../shared/use-action.ts';
import { skillHref } from '../route.ts';
import { templates } from './templates.ts';

export function NewSkillScreen(): ReactNode {
  const [name, setName] = useState('my-skill');
  const [chosen, setChosen] = useState(templates[0]);
  const { perform, isBusy, error } = useAction();

  function create(event: SyntheticEvent): void {
    event.preventDefault();
    void perform(async () => {
      const texts = Object.entries(chosen?.[1](name.trim()) ?? {});
      const files = texts.map(([path, text]) => ({ path, content: new Blob([text]) }));
      const { id } = await call('skills.saveDraft', { files });
      navigation.navigate(skillHref(id, 'edit'), { history: 'replace' });
    });
  }

  return (
    <>
      <h1>{t('newSkill')}</h1>
      <form className="card form" onSubmit={create}>
        <label>
          {t('name')}
          <input required value={name} onChange={({ target }) => setName(target.value)} />
        </label>
        <fieldset>
          <legend>{t('template')}</legend>
          {templates.map((template) => (
            <label key={template[0]} className="tick">
              <input type="radio" name="template" checked={template === chosen} onChange={() => setChosen(template)} />
              {t(template[0])}
            </label>
          ))}
        </fieldset>
        <ErrorNotice message={error} />
        <div className="actions">
          <button type="submit" className="primary" disabled={isBusy}>
            {t('create')}
          </button>
          <span className="muted">{t('newSkillText')}</span>
        </div>
      </form>
    </>
  );
}
