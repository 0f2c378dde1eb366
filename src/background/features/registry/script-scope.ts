import { isUserscriptGrant } from '../../../core/grants.ts';
import { asAsyncFunction, withoutShebang } from '../../../core/source-text.ts';
import { type Launch, shareName } from '../../../core/userscript/launch.ts';
import type { UserscriptMetadata } from '../../../core/userscript/model.ts';
import type { UserscriptRow } from '../../store/schema.ts';

/** A library that saw the page's would register itself there, and not for the script. */
const moduleLoaderNames = ['define', 'module', 'exports'];

const looksOnWindow = /\.\s*(GM(_\w+)?|CAT|unsafeWindow)\b|["'`]GM\w*["'`]\s*(\]|in\b)|__monkeyWindow/;

/** Code reaches a name in its scope only by spelling it, perhaps with escapes, or through `eval`. */
const mayNameInfo = /GM_info|\bGM\b|eval|\\u/;

const comparesWithFunction = /constructor\s*[!=]==?\s*Function\b|\bFunction\s*[!=]==?\s*[\w$.]+\.constructor/;

type Scope = Pick<Launch, 'window' | 'knowsPageWindow' | 'sharesLibraries' | 'redeclared'>;

/** A script behind its libraries. */
interface Joined {
  code: string;
  hasLibraries: boolean;
  /** See content/runtime/library-globals.ts. */
  sharesLibraries: boolean;
  needsOwnFunction: boolean;
}

/** `GM_info` is most of a small script's registration, and every page load would build it. */
export function needsInfo({ window }: Scope, code: string): boolean {
  return window === 'with-api' || mayNameInfo.test(code);
}

export function withLibraries({ unwrap }: UserscriptMetadata, libraries: string[], own: string): Joined {
  const names = libraries.map((library) => (unwrap ? undefined : findDeclaredGlobal(library)));
  const parts = libraries.map((library, n) => (names[n] ? `${library}\n;${shareName}({${names[n]}})` : library));
  const code = [...parts, own].map(withoutShebang).join('\n;');
  const generatesCode = libraries.some((library, n) => names[n] && /\bFunction\(/.test(library));
  return {
    code,
    hasLibraries: libraries.length > 0,
    sharesLibraries: names.some(Boolean),
    needsOwnFunction: generatesCode && !comparesWithFunction.test(code),
  };
}

/** What bundlers write for a `<script>` starts with `var Name =`. */
function findDeclaredGlobal(library: string): string | undefined {
  const statements = library.replace(/^(?:\s+|\/\*.*?\*\/|\/\/[^\n\r]*|(["'])use strict\1;?)*/s, '');
  return /^var\s+([\w$]+)\s*=/.exec(statements)?.[1];
}

/** Reads from a script's text what its scope must be like. */
export function scopeOf(script: UserscriptRow, { code, sharesLibraries }: Joined): Scope {
  const { metadata } = script;
  const declaredBy = (keywords: RegExp): Set<unknown> =>
    new Set(Array.from(code.matchAll(keywords), ([, name]) => name));
  const loosely = declaredBy(/\b(?:var|function)\s+(GM\w*|unsafeWindow)\b/g);
  // A parameter cannot be declared again by these.
  const strictly = declaredBy(/\b(?:let|const|class)\s+(GM\w*|unsafeWindow)\b/g);
  return {
    window: chooseWindow(script, code),
    sharesLibraries,
    knowsPageWindow: /\bunsafeWindow\b/.test(code),
    redeclared: namesInScope(metadata.grants).filter((name) => loosely.has(name) && !strictly.has(name)),
  };
}

/** All on the script's first line, so that its lines keep their numbers. No function here has the token in its text or scope. */
export function wrap({ grants, window, redeclared }: Launch, joined: Joined): string {
  const { code, hasLibraries } = joined;
  const names = [
    ...namesInScope(grants),
    ...(hasLibraries ? moduleLoaderNames : []),
    ...(joined.sharesLibraries ? [shareName] : []),
    ...(joined.needsOwnFunction ? ['Function'] : []),
  ];
  // The semicolon keeps a first library's "use strict" from binding all that follows it.
  const body = asAsyncFunction(hasLibraries ? `;${code}` : code, redeclared);
  return `function(){${window === 'real' ? '' : 'with(this)'}return function({${names.join()}}){return ${body}}}`;
}

function namesInScope(grants: readonly string[]): string[] {
  const granted = grants.filter((grant) => isUserscriptGrant(grant) && !grant.startsWith('window.'));
  return [...new Set(['GM_info', 'GM', 'unsafeWindow', ...granted.map((grant) => grant.replace(/\..*/, ''))])];
}

function chooseWindow({ metadata, settings }: UserscriptRow, code: string): Launch['window'] {
  const { declaredGrants, grants } = metadata;
  const isSandboxed = declaredGrants.some((grant) => grant !== 'none');
  // A page can get hold of a script's `window` as the `this` of a call, so the API is on it only for scripts that look there.
  if (isSandboxed && looksOnWindow.test(code)) return 'with-api';
  // An isolated world's window is private already. A script that was only moved there keeps the kind that it was written for.
  const needsOwn = [metadata.world, settings.world].includes('page')
    ? isSandboxed
    : grants.some((grant) => grant.startsWith('window.'));
  return needsOwn ? 'private' : 'real';
}
