import { Fragment, type ReactNode } from 'react';
import type { Question } from '../../core/approval.ts';
import { excerpt } from '../../core/lines.ts';
import { describeGrants } from '../shared/describe-grant.ts';
import { type MessageKey, t } from '../shared/messages.ts';
import { TextList } from '../shared/text-list.tsx';

const wording: Record<Question['kind'], [title: MessageKey, consequence: MessageKey]> = {
  replace: ['promptReplace', 'promptReplaceText'],
  remove: ['promptRemove', 'promptRemoveText'],
  download: ['promptDownload', 'promptDownloadText'],
  connect: ['promptConnect', 'promptConnectText'],
  cookies: ['promptCookies', 'promptCookiesText'],
  run: ['promptRun', 'promptRunText'],
};

/** Names that scripts chose stand apart from our sentences, so that they cannot pass for our words. */
export function QuestionText({ question }: { question: Question }): ReactNode {
  const [title, consequence] = wording[question.kind];
  const facts: [MessageKey, string][] = [['promptCaller', excerpt(question.caller, 120)]];
  if ('skill' in question) facts.push(['promptSkill', excerpt(question.skill, 120)]);
  if ('owner' in question) facts.push(['promptOwner', excerpt(question.owner, 120)]);
  if ('host' in question) facts.push(['promptHost', question.host]);

  return (
    <>
      <h1>{t(title)}</h1>
      <dl className="card">
        {facts.map(([label, value]) => (
          <Fragment key={label}>
            <dt className="muted">{t(label)}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      <div>
        <p>{t(consequence)}</p>
        {question.kind === 'run' && (
          <TextList
            items={[...describeGrants(question.grants), ...(question.usesSecrets ? [t('promptSecrets')] : [])]}
          />
        )}
      </div>
    </>
  );
}
