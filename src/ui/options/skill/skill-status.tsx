import type { ReactNode } from 'react';
import type { ListedSkill } from '../../../core/api/skill-page-apis.ts';
import { t } from '../../shared/messages.ts';
import { describeSource } from '../../shared/source-text.ts';
import { UpdateLine } from '../parts/updates.tsx';
import { skillHref } from '../route.ts';

export function updateHref({ installUrl = '', givenName }: ListedSkill): string {
  return skillHref('add', '', { url: installUrl, name: givenName });
}

/** Where a skill came from, and what about it waits for the user. */
export function SkillStatus({ skill }: { skill: ListedSkill }): ReactNode {
  const { id, name, isDraft, draft, isEdited, update, source, unfitKeys } = skill;
  return (
    <>
      <p className="actions muted">
        {describeSource(source)}
        {isEdited && <span className="badge">{t('edited')}</span>}
        {draft && <span className="badge warning">{t(isDraft ? 'notPublished' : 'hasDraft')}</span>}
      </p>
      {unfitKeys.length > 0 && <a href={skillHref(id, 'config')}>{t('configUnfitLink', unfitKeys.join(', '))}</a>}
      <UpdateLine id={id} name={name} update={update} reviewHref={updateHref(skill)} />
    </>
  );
}
