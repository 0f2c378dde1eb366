import { type ReactNode, useState } from 'react';
import { call, type Result } from '../../shared/background.ts';
import { WhenReady } from '../../shared/feedback.tsx';
import { t } from '../../shared/messages.ts';
import { Switch } from '../../shared/switch.tsx';
import { useQuery } from '../../shared/use-query.ts';
import { EmptyState, fitsSearch, RemoveButton, RowText, SearchBox } from '../parts/list-parts.tsx';
import { useToast } from '../parts/toast.tsx';
import { ConfigDialog } from './config-dialog.tsx';

type Skill = Result<'skills.list'>[number];

const readSkills = (): Promise<Skill[]> => call('skills.list', undefined);

export function SkillsScreen(): ReactNode {
  const query = useQuery(readSkills, 'skills');
  const [search, setSearch] = useState('');
  const [configured, setConfigured] = useState<Skill>();
  const { perform, view: toast } = useToast();

  function row(skill: Skill): ReactNode {
    const { id, name } = skill;
    return (
      <li key={id} className="row">
        <Switch
          label={t('enable', name)}
          isOn={skill.enabled}
          onChange={(enabled) => perform(() => call('skills.setEnabled', { id, enabled }))}
        />
        <RowText {...skill} chips={skill.toolNames}>
          <p className="muted">{t('skillSource', skill.source.name)}</p>
        </RowText>
        <div className="actions">
          {skill.hasConfig && (
            <button type="button" aria-label={t('configureNamed', name)} onClick={() => setConfigured(skill)}>
              {t('configure')}
            </button>
          )}
          <RemoveButton
            name={name}
            onClick={() => perform(() => call('skills.remove', { id }), { text: t('removed', name), removedIds: [id] })}
          />
        </div>
      </li>
    );
  }

  function list(skills: Skill[]): ReactNode {
    if (skills.length === 0) return <EmptyState title={t('skillsEmptyTitle')} text={t('skillsEmptyText')} />;
    const found = skills.filter(({ name, description, toolNames }) =>
      fitsSearch(search, [name, description, ...toolNames]),
    );
    return found.length === 0 ? <p className="muted">{t('noResults')}</p> : <ul className="rows">{found.map(row)}</ul>;
  }

  return (
    <>
      <div className="heading">
        <h1>{t('navSkills')}</h1>
        <SearchBox value={search} onChange={setSearch} />
      </div>
      <WhenReady query={query}>{list}</WhenReady>
      {configured && (
        <ConfigDialog id={configured.id} name={configured.name} onClose={() => setConfigured(undefined)} />
      )}
      {toast}
    </>
  );
}
