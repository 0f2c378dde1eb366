import { isUserscriptGrant } from '../../../core/grants.ts';
import { asAsyncFunction } from '../../../core/source-text.ts';
import type { Launch } from '../../../core/userscript/launch.ts';
import type { UserscriptMetadata } from '../../../core/userscript/model.ts';

/** A library that saw the page's would register itself there, and not for the script. */
const moduleLoaderNames = ['define', 'module', 'exports'];

const looksOnWindow = /\.\s*(GM(_\w+)?|CAT|unsafeWindow)\b|["'`]GM\w*["'`]\s*(\]|in\b)|__monkeyWindow/;

/** Code reaches a name in its scope only by spelling it, perhaps with escapes, or through `eval`. */
const mayNameInfo = /GM|eval|\\u/;

/** `GM_info` is most of a small script's registration, and every page load would build it. */
export function needsInfo({ declaredGrants }: UserscriptMetadata, code: string): boolean {
  return declaredGrants.some((grant) => grant !== 'none') || mayNameInfo.test(code);
}

/** Reads from a script's text what its scope must be like. */
export function scopeOf(
  metadata: UserscriptMetadata,
  code: string,
): Pick<Launch, 'window' | 'knowsPageWindow' | 'redeclared'> {
  const declaredBy = (keywords: RegExp): Set<unknown> =>
    new Set(Array.from(code.matchAll(keywords), ([, name]) => name));
  const loosely = declaredBy(/\b(?:var|function)\s+(GM\w*|unsafeWindow)\b/g);
  // A parameter cannot be declared again by these.
  const strictly = declaredBy(/\b(?:let|const|class)\s+(GM\w*|unsafeWindow)\b/g);
  return {
    window: chooseWindow(metadata, code),
    knowsPageWindow: /\bunsafeWindow\b/.test(code),
    redeclared: namesInScope(metadata.grants).filter((name) => loosely.has(name) && !strictly.has(name)),
  };
}

/** All on the script's first line, so that its lines keep their numbers. No function here has the token in its text or scope. */
export function wrap({ grants, window, redeclared }: Launch, code: string, hasLibraries: boolean): string {
  const names = [...namesInScope(grants), ...(hasLibraries ? moduleLoaderNames : [])];
  // The semicolon keeps a first library's "use strict" from binding all that follows it.
  const body = asAsyncFunction(hasLibraries ? `;${code}` : code, redeclared);
  return `function(){${window === 'real' ? '' : 'with(this)'}return function({${names.join()}}){return ${body}}}`;
}

function namesInScope(grants: readonly string[]): string[] {
  const granted = grants.filter((grant) => isUserscriptGrant(grant) && !grant.startsWith('window.'));
  return [...new Set(['GM_info', 'GM', 'unsafeWindow', ...granted.map((grant) => grant.replace(/\..*/, ''))])];
}

function chooseWindow({ declaredGrants, grants, world }: UserscriptMetadata, code: string): Launch['window'] {
  const isSandboxed = declaredGrants.some((grant) => grant !== 'none');
  // A page can get hold of a script's `window` as the `this` of a call, so the API is on it only for scripts that look there.
  if (isSandboxed && looksOnWindow.test(code)) return 'with-api';
  // An isolated world's window is private already.
  const needsOwn = world === 'page' ? isSandboxed : grants.some((grant) => grant.startsWith('window.'));
  return needsOwn ? 'private' : 'real';
}
