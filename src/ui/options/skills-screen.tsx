import { type ReactNode, useState } from 'react';
import { call } from '../shared/background.ts';
import { t } from '../shared/messages.ts';
import { useQuery } from '../shared/use-query.ts';
import { ConfigDialog } from './config-dialog.tsx';
import { type Item, ItemList } from './item-list.tsx';

type SkillItem = Item & { hasConfig: boolean };

async function readSkills(): Promise<SkillItem[]> {
  const skills = await call('skills.list', undefined);
  return skills.map((skill) => ({ ...skill, chips: skill.toolNames, note: t('skillSource', skill.source.name) }));
}

export function SkillsScreen(): ReactNode {
  const query = useQuery(readSkills, 'skills');
  const [configured, setConfigured] = useState<Item>();

  const configureButton = (skill: SkillItem): ReactNode =>
    skill.hasConfig && (
      <button type="button" aria-label={t('configureNamed', skill.name)} onClick={() => setConfigured(skill)}>
        {t('configure')}
      </button>
    );

  const empty = { title: t('skillsEmptyTitle'), text: t('skillsEmptyText') };
  return (
    <>
      <ItemList kind="skills" title={t('navSkills')} empty={empty} query={query} extraActions={configureButton} />
      {configured && (
        <ConfigDialog id={configured.id} name={configured.name} onClose={() => setConfigured(undefined)} />
      )}
    </>
  );
}
