import type { ReactNode } from 'react';
import type { ListedSkill } from '../../../core/api/skill-page-apis.ts';
import { t } from '../../shared/messages.ts';
import { describeSource } from '../../shared/source-text.ts';
import { skillHref } from '../route.ts';

function updateHref({ installUrl = '', name }: ListedSkill): string {
  return skillHref('add', '', { url: installUrl, name });
}

/** Where a skill came from, and what about it waits for the user. */
export function SkillStatus({ skill }: { skill: ListedSkill }): ReactNode {
  const { isDraft, draftId, isEdited, offeredVersion, source } = skill;
  return (
    <p className="actions muted">
      {describeSource(source)}
      {isEdited && <span className="badge">{t('edited')}</span>}
      {draftId && <span className="badge warning">{t(isDraft ? 'notPublished' : 'hasDraft')}</span>}
      {offeredVersion !== undefined && (
        <a href={updateHref(skill)}>{offeredVersion ? t('updateOffered', offeredVersion) : t('updateReview')}</a>
      )}
    </p>
  );
}
