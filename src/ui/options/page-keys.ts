import { ignoreSecondClick } from '../shared/double-clicks.ts';

/** What holds on every screen of the options page. */
export function guardInput(): void {
  window.addEventListener('keydown', saveWhatIsInView);
  window.addEventListener('click', ignoreSecondClick, true);
}

/** Ctrl+S presses the Save buttons that can be seen, so a hidden editor's unfinished code stays unsaved. */
function saveWhatIsInView(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 's') return;
  event.preventDefault();
  const scope = document.querySelector('dialog[open]') ?? document;
  for (const button of scope.querySelectorAll<HTMLElement>('button[data-saves]')) {
    if (button.checkVisibility()) button.click();
  }
}
