import { drop } from './fake-input.ts';
import { bubbling } from './fields.ts';
import { allRoots } from './flat-tree.ts';

let offer: { transfer: DataTransfer; end: AbortController; outcome?: 'taken' | Error } | undefined;

const isFileField = (target: unknown): target is HTMLInputElement =>
  target instanceof HTMLInputElement && target.type === 'file';

function give(field: HTMLInputElement, { files }: DataTransfer): void {
  if (field.matches(':disabled')) throw new Error('It is disabled.');
  if (files.length > 1 && !field.multiple) throw new Error('It takes one file.');
  field.files = files;
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, bubbling));
}

export function offerFiles(element: Element, files: File[], signal: AbortSignal): boolean {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  const field = element instanceof HTMLLabelElement ? element.control : element;
  if (isFileField(field)) {
    give(field, transfer);
    return true;
  }

  withdrawFiles();
  const made: NonNullable<typeof offer> = { transfer, end: new AbortController() };
  offer = made;
  function onClick(event: Event): void {
    if (!isFileField(event.target)) return;
    event.preventDefault();
    made.end.abort();
    made.outcome = 'taken';
    try {
      give(event.target, transfer);
    } catch (error) {
      made.outcome = error as Error;
    }
  }
  for (const root of allRoots())
    root.addEventListener('click', onClick, { capture: true, signal: AbortSignal.any([signal, made.end.signal]) });
  return false;
}

export function withdrawFiles(): void {
  offer?.end.abort();
  offer = undefined;
}

export function dropFiles(element: () => Element): boolean {
  const { transfer, outcome } = offer ?? {};
  withdrawFiles();
  if (outcome instanceof Error) throw outcome;
  return outcome === 'taken' || (transfer !== undefined && drop(element(), transfer));
}
