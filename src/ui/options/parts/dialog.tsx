import type { KeyboardEvent, ReactNode } from 'react';
import { t } from '../../shared/messages.ts';

const open = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

/** Open for as long as it is rendered. Where it holds an element with `data-ask-on-escape`, Escape asks that first. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  return (
    <dialog ref={open} onClose={onClose} onKeyDown={askOnEscape} aria-label={title}>
      <div className="stack">
        <h2>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

/** The `cancel` event cannot be refused twice in a row, but the key can. */
function askOnEscape(event: KeyboardEvent<HTMLDialogElement>): void {
  const question = event.currentTarget.querySelector<HTMLElement>('[data-ask-on-escape]')?.dataset.askOnEscape;
  if (event.key !== 'Escape' || !question) return;
  event.preventDefault();
  if (confirm(question)) closeDialog();
}

/** Unlike removing the dialog, this gives the focus back to where it was. */
export function closeDialog(): void {
  document.querySelector<HTMLDialogElement>('dialog[open]')?.close();
}

/** The end of a form in a dialog. */
export function SubmitOrCancel({ label, isBusy }: { label: string; isBusy?: boolean }): ReactNode {
  return (
    <div className="actions">
      <button type="submit" className="primary" disabled={isBusy}>
        {label}
      </button>
      <button type="button" onClick={closeDialog}>
        {t('cancel')}
      </button>
    </div>
  );
}
