import { type ReactNode, useEffect, useState } from 'react';
import type { Answer, Question } from '../../core/approval.ts';
import { call } from '../shared/background.ts';
import { Brand } from '../shared/brand.tsx';
import { ErrorNotice, WhenReady } from '../shared/feedback.tsx';
import { t } from '../shared/messages.ts';
import { mount } from '../shared/mount.ts';
import { useAction } from '../shared/use-action.ts';
import { useQuery } from '../shared/use-query.ts';
import { RevisionChanges } from '../skill/revision-changes.tsx';
import { QuestionText } from './question-text.tsx';
import { ToolRequest } from './tool-request.tsx';
import './approval.css';

/** A click that was meant for the page underneath must not land on Allow. */
const armingDelayMs = 500;

const id = new URLSearchParams(location.search).get('id') ?? '';
const readQuestion = (): Promise<Question | null> => call('prompts.get', { id });

function ApprovalPage(): ReactNode {
  const query = useQuery(readQuestion, 'prompts');
  return (
    <>
      <title>{t('promptTitle')}</title>
      <Brand />
      <main>
        <WhenReady query={query}>
          {(question) => (question ? <Prompt question={question} /> : <p>{t('promptOver')}</p>)}
        </WhenReady>
      </main>
    </>
  );
}

function Prompt({ question }: { question: Question }): ReactNode {
  const [isArmed, setArmed] = useState(false);
  const { perform, error } = useAction();
  const isTool = question.kind === 'tool';
  const reply = (answer: Answer): Promise<boolean> => perform(() => call('prompts.answer', { id, answer }));

  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), armingDelayMs);
    return () => clearTimeout(timer);
  }, []);

  return (
    <>
      <QuestionText question={question} />
      {question.kind === 'publish' && <RevisionChanges id={question.revisionId} baseId={question.baseId} />}
      {isTool && (
        <ToolRequest
          question={question}
          isArmed={isArmed}
          onAnswer={reply}
          onPreview={() => perform(() => call('prompts.preview', { id }))}
        />
      )}
      <ErrorNotice message={error} />
      <div className="actions sticky">
        {!(isTool && (question.prompt.primary || question.prompt.secondary)) && (
          <button type="button" className="primary" disabled={!isArmed} onClick={() => reply('once')}>
            {t('promptOnce')}
          </button>
        )}
        {!isTool && (
          <button type="button" disabled={!isArmed} onClick={() => reply('always')}>
            {t('promptAlways')}
          </button>
        )}
        <button type="button" onClick={() => reply('deny')}>
          {t('promptDeny')}
        </button>
      </div>
    </>
  );
}

mount(<ApprovalPage />);
