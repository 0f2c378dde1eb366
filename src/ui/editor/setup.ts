import { javascript } from '@codemirror/lang-javascript';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';

const highlighting = HighlightStyle.define([
  { tag: tags.comment, color: 'var(--muted)' },
  { tag: [tags.keyword, tags.operatorKeyword], color: 'light-dark(#7c3aed, #c4a7ff)' },
  { tag: [tags.string, tags.regexp], color: 'var(--accent)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warning)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'light-dark(#1d4ed8, #8ab4ff)' },
]);

const tint = (colour: string, percent: number): string =>
  `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;

/** In the page's own colours, so that light and dark need no second theme. */
const theme = EditorView.theme({
  '&': {
    border: '1px solid var(--line)',
    borderRadius: 'var(--radius)',
    background: 'var(--surface)',
    overflow: 'hidden',
    maxHeight: '72vh',
  },
  '&.cm-focused': { outline: '2px solid var(--accent)' },
  '.cm-scroller': { font: '13px / 1.55 ui-monospace, monospace' },
  '.cm-gutters, .cm-panels, .cm-tooltip': {
    background: 'var(--page)',
    color: 'var(--muted)',
    borderColor: 'var(--line)',
  },
  '.cm-activeLine, .cm-activeLineGutter': { background: tint('muted', 8) },
  '.cm-cursor': { borderColor: 'var(--text)' },
  '.cm-selectionBackground': { background: `${tint('accent', 25)} !important` },
  '.cm-button': { background: 'var(--surface)' },
  '.cm-collapsedLines': { background: 'var(--page) !important', color: 'var(--muted) !important' },
  '.cm-collapsedLines::before, .cm-collapsedLines::after': { display: 'none' },
  '.cm-changedLine': { background: `${tint('accent', 14)} !important` },
  '.cm-deletedChunk': { background: `${tint('danger', 14)} !important` },
});

export function setup(label: string): Extension {
  return [
    basicSetup,
    javascript(),
    syntaxHighlighting(highlighting),
    theme,
    EditorView.contentAttributes.of({ 'aria-label': label }),
  ];
}
