/** When a row goes, the next one's button slides under the pointer, and must not take the second half of a double click. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button:not([data-repeats], .cm-editor *)')) return;
  event.preventDefault();
  event.stopPropagation();
}
