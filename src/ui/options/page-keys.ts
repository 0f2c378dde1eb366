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

/** When a row goes, the next one's button slides under the pointer, and must not take the second half of a double click. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button:not([data-repeats], .cm-editor *)')) return;
  event.preventDefault();
  event.stopPropagation();
}
