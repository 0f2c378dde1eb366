import type { ValueChanges } from '../userscript/model.ts';

/**
 * A `document-start` script has its values in its registration. The browser writes all registrations to disk and loads
 * them anew when one changes, so small writes go beside them instead, as patches. They travel in the CSP of the relay's
 * world, the only other text of ours that a page has from its start: the browser quotes it when it refuses an `eval`.
 */

/** What has changed between two versions of a script's values. It also fits any version in between. */
export interface ValuePatch {
  from: number;
  to: number;
  changes: ValueChanges;
}

/** By the script's token. */
export type ValuePatches = Record<string, ValuePatch>;

/** A source for `script-src`, which allows nothing that exists. */
export function toCspSource(patches: ValuePatches): string {
  return `https://values.invalid/${encodeURIComponent(JSON.stringify(patches))}`;
}

export function findPatches(cspOrError: string): ValuePatches {
  const [, text] = /values\.invalid\/(%7B[^\s;"]*%7D)/.exec(cspOrError) ?? [];
  return text ? JSON.parse(decodeURIComponent(text)) : {};
}
