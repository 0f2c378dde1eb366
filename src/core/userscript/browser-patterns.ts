import { tokensOf } from './bounded-regex.ts';
import type { UrlRule, UrlRules } from './url-rules.ts';

/** The browser injects where any pattern or any glob fits. */
export interface BrowserPatterns {
  matches: string[];
  includeGlobs: string[];
}

const anywhere = { matches: ['*://*/*', 'file:///*'] };
/** A registration must have a pattern, even where its globs do the work. */
const nowhere = 'https://nowhere.invalid/';

/** Covers the rules as narrowly as the browser can say it. It may cover more: the guard in the page decides. */
export function toBrowserPatterns(rules: readonly UrlRule[]): BrowserPatterns {
  return joinPatterns(rules.map(cover));
}

export function joinPatterns(covers: Partial<BrowserPatterns>[]): BrowserPatterns {
  const matches = [...new Set(covers.flatMap(({ matches = [] }) => matches))];
  const includeGlobs = [...new Set(covers.flatMap(({ includeGlobs = [] }) => includeGlobs))];
  return { matches: matches.length > 0 ? matches : [nowhere], includeGlobs };
}

/** The same cover or a wider one, for where globs cannot be used. */
export function withoutGlobs({ matches, includeGlobs }: BrowserPatterns): string[] {
  return includeGlobs.length > 0 ? anywhere.matches : matches;
}

/** Whether the browser's patterns say exactly what the rules do, so that no guard is needed. */
export function isExact({ include, exclude }: UrlRules): boolean {
  return (
    exclude.length === 0 &&
    include.every((rule) => rule.kind === 'pattern' && isBrowserHost(rule.host) && rule.path.endsWith('*'))
  );
}

/** The commonest rules. The browser reads them just as we do, which it does not every path: its `/a/*` fits `/a`. */
export function namesWholeSites(rules: UrlRules): boolean {
  return isExact(rules) && rules.include.every((rule) => rule.kind === 'pattern' && rule.path === '/*');
}

function cover(rule: UrlRule): Partial<BrowserPatterns> {
  if (rule.kind === 'regex') return withHostText(literalInHost(rule.source));
  if (rule.kind === 'glob') {
    const [, host = ''] = /^[^/]*\/\/([^/:]+)/.exec(rule.glob) ?? /^([^/:.]*\.[^/:]*)\//.exec(rule.glob) ?? [];
    // The browser's globs heed letter case, which only a host is sure not to have.
    return /^[\w.-]+$/.test(host) && URL.canParse(`http://${host}`) && isBrowserHost(host)
      ? { matches: [`*://${host}/*`] }
      : withHostText(longestLiteral(host));
  }
  // `*.a.tld` fits `a.com`, which has no dot before it.
  if (!isBrowserHost(rule.host)) return withHostText(longestLiteral(rule.host.replace(/^\*\./, '')));
  const path = rule.path.endsWith('*') ? rule.path : `${rule.path}*`;
  // The browser takes a port only after a scheme that it knows.
  const schemes = rule.port && rule.scheme === '*' ? ['http', 'https'] : [rule.scheme];
  return {
    matches: schemes.map((scheme) => `${scheme}://${rule.host}${rule.port && rule.host ? `:${rule.port}` : ''}${path}`),
  };
}

function isBrowserHost(host: string): boolean {
  return host === '*' || (/^(\*\.)?[^*]*$/.test(host) && !/\.tld$|^\*.*\.\d*$/.test(host));
}

function withHostText(text: string): Partial<BrowserPatterns> {
  return /^[\w.-]+$/.test(text) ? { includeGlobs: [`*://*${text}*`] } : anywhere;
}

function longestLiteral(glob: string): string {
  return glob.split(/\*|(?<=\.)tld$/).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** Text that every host must contain to fit a regular expression, or nothing where that is not plain to see. */
function literalInHost(source: string): string {
  let outline = '';
  let depth = 0;
  // Groups, classes and all that a quantifier may leave out become stars.
  for (const token of tokensOf(source)) {
    if (token.startsWith('(')) depth++;
    else if (token === ')') outline += --depth === 0 ? '*' : '';
    else if (depth > 0) continue;
    else if (token === '|') return '';
    else if (/^([?*]|\{\d)/.test(token)) outline = `${outline.slice(0, -1)}*`;
    else outline += /^([\w:-]|\\[./:-])$/.test(token) ? token.slice(-1) : '*';
  }
  const [, host = ''] = /\/\/([^/:]*)/.exec(outline) ?? [];
  return longestLiteral(host.toLowerCase());
}
