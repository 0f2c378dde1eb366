import type { ReactNode } from 'react';
import { t } from '../../shared/messages.ts';

const open = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

/** Open for as long as it is rendered. */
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
    <dialog ref={open} onClose={onClose} aria-label={title}>
      <div className="stack">
        <h2>{title}</h2>
        {children}
      </div>
    </dialog>
  );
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
