import { t } from '../shared/messages.ts';

/** CodeMirror's own words, by their English. */
export const phrases = {
  Find: t('editorFind'),
  Replace: t('editorReplace'),
  next: t('editorNext'),
  previous: t('editorPrevious'),
  all: t('editorAll'),
  'match case': t('editorMatchCase'),
  regexp: t('editorRegexp'),
  'by word': t('editorByWord'),
  replace: t('editorReplace'),
  'replace all': t('editorReplaceAll'),
  '$ unchanged lines': t('editorUnchanged', '$'),
};
