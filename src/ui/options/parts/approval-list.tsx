import { type ReactNode, useCallback } from 'react';
import type { ListedApproval } from '../../../core/api/skill-page-apis.ts';
import { call } from '../../shared/background.ts';
import { describeGrants } from '../../shared/describe-grant.ts';
import { ErrorNotice, WhenReady } from '../../shared/feedback.tsx';
import { type MessageKey, t } from '../../shared/messages.ts';
import { describeCaller } from '../../shared/source-text.ts';
import { TextList } from '../../shared/text-list.tsx';
import { useAction } from '../../shared/use-action.ts';
import { useQuery } from '../../shared/use-query.ts';

const wording: Record<ListedApproval['kind'], MessageKey> = {
  offer: 'mayUse',
  run: 'mayRun',
  connect: 'mayConnect',
  cookies: 'mayUseCookies',
  replace: 'mayReplace',
  remove: 'mayRemove',
  publish: 'mayPublish',
};

/** What the user has allowed for good, in all or for one skill. */
export function ApprovalList({ skillId }: { skillId?: string }): ReactNode {
  const query = useQuery(
    useCallback(() => call('approvals.list', { skillId }), [skillId]),
    'approvals',
    'skills',
    'userscripts',
  );
  const { perform, error } = useAction();

  function row({
    key,
    kind,
    caller,
    skillName = '',
    host,
    grants,
    usesSecrets,
    hasCookies,
    through,
  }: ListedApproval): ReactNode {
    const who = describeCaller(caller, through);
    const what = t(hasCookies ? 'mayConnectAsYou' : wording[kind], host === '*' ? t('anySite') : (host ?? skillName));
    return (
      <li key={key} className="heading unwrapped">
        <div>
          <strong>{who}</strong>
          <p>{what}</p>
          <TextList
            className="muted"
            items={[...describeGrants(grants), ...(usesSecrets ? [t('promptSecrets')] : [])]}
          />
        </div>
        <button
          type="button"
          aria-label={t('revokeNamed', `${who}. ${what}`)}
          onClick={() => perform(() => call('approvals.revoke', { key }))}
        >
          {t('revoke')}
        </button>
      </li>
    );
  }

  return (
    <section className="card form">
      <h2>{t('approvals')}</h2>
      <ErrorNotice message={error} />
      <WhenReady query={query}>
        {(approvals) =>
          approvals.length === 0 ? (
            <p className="muted">{t('approvalsNone')}</p>
          ) : (
            <ul className="stack plain">{approvals.map(row)}</ul>
          )
        }
      </WhenReady>
    </section>
  );
}
