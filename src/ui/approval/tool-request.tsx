import type { ReactNode } from 'react';
import type { Answer, Question } from '../../core/approval.ts';
import { excerpt } from '../../core/lines.ts';
import { t } from '../shared/messages.ts';
import { ToolIcon } from '../shared/tool-icon.tsx';

type ToolQuestion = Extract<Question, { kind: 'tool' }>;

interface ToolButtonsProps {
  question: ToolQuestion;
  isArmed: boolean;
  onAnswer(answer: Answer): void;
  onPreview(): void;
}

const ourLabels = (['promptDeny', 'promptDenyAll', 'promptNever', 'promptOnce', 'promptAlways'] as const).map((key) =>
  plain(t(key)),
);

/** The tool's words, in a frame that says whose they are. */
export function ToolWords({ question: { tool, prompt } }: { question: ToolQuestion }): ReactNode {
  return (
    <figure className="tool-request">
      <figcaption className="muted">{t('toolSays')}</figcaption>
      <p className="actions unwrapped">
        <ToolIcon {...tool} />
        <strong>{excerpt(prompt.title || tool.displayName, 120)}</strong>
      </p>
      <blockquote>{excerpt(prompt.message, 20_000)}</blockquote>
    </figure>
  );
}

/** And its buttons, which stay in view beside ours. */
export function ToolButtons({ question: { prompt }, isArmed, onAnswer, onPreview }: ToolButtonsProps): ReactNode {
  const buttons = [
    [prompt.primary, () => onAnswer('once')],
    [prompt.secondary, () => onAnswer('secondary')],
    [prompt.preview, onPreview],
  ] as const;
  return (
    buttons.some(([label]) => label) && (
      <figure className="tool-request">
        <figcaption className="muted">{t('toolButtons')}</figcaption>
        <div className="actions">
          {buttons.map(
            ([label, onClick], index) =>
              label && (
                <button key={index} type="button" disabled={!isArmed} onClick={onClick}>
                  {ourLabels.includes(plain(label)) ? t('toolButton', label) : excerpt(label, 40)}
                </button>
              ),
          )}
        </div>
      </figure>
    )
  );
}

function plain(label: string): string {
  return label.normalize('NFKC').replace(/\P{L}/gu, '').toLowerCase();
}
