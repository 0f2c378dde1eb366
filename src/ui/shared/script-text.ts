import { translate } from '../../core/userscript/effective.ts';
import type { UserscriptMetadata } from '../../core/userscript/model.ts';

export const nameOf = (metadata: UserscriptMetadata): string => translate(metadata, 'name', navigator.languages);

export const descriptionOf = (metadata: UserscriptMetadata): string =>
  translate(metadata, 'description', navigator.languages);
