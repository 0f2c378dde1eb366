import type { ReactNode } from 'react';
import type { Answer, Question } from '../../core/approval.ts';
import { excerpt } from '../../core/lines.ts';
import { t } from '../shared/messages.ts';
import { ToolIcon } from '../shared/tool-icon.tsx';

interface ToolRequestProps {
  question: Extract<Question, { kind: 'tool' }>;
  isArmed: boolean;
  onAnswer(answer: Answer): void;
  onPreview(): void;
}

const ourLabels = [t('promptDeny'), t('promptOnce'), t('promptAlways')].map(plain);

/** The tool's words and buttons, in a frame that says whose they are. */
export function ToolRequest({ question: { tool, prompt }, isArmed, onAnswer, onPreview }: ToolRequestProps): ReactNode {
  const buttons = [
    [prompt.primary, () => onAnswer('once')],
    [prompt.secondary, () => onAnswer('secondary')],
    [prompt.preview, onPreview],
  ] as const;
  return (
    <figure className="tool-request">
      <figcaption className="muted">{t('toolSays')}</figcaption>
      <p className="actions unwrapped">
        <ToolIcon {...tool} />
        <strong>{excerpt(prompt.title || tool.displayName, 120)}</strong>
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <blockquote tabIndex={0}>{excerpt(prompt.message, 20_000)}</blockquote>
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
  );
}

function plain(label: string): string {
  return label.normalize('NFKC').replace(/\P{L}/gu, '').toLowerCase();
}
