/** This file is part of the guard that runs in pages, so it imports nothing. */

export type UrlRule =
  | { kind: 'pattern'; scheme: string; host: string; port?: string; path: string }
  | { kind: 'glob'; glob: string }
  | { kind: 'regex'; source: string };

export interface UrlRules {
  include: UrlRule[];
  exclude: UrlRule[];
  /** The sites that the user has switched it off for, which holds in their frames too. */
  offSites?: UrlRule[];
}

/** What `.tld` stands for: one label, or a registry's own second level under a country code. */
const publicSuffix =
  /(\.(com?|org?|net?|gov?|gob|edu|ac|mil|ltd|plc|me|nom|web|gen|biz|info|sch)(?=\.[a-z]{2}$))?\.[a-z][\w-]*$/;

interface Address extends Pick<URL, 'href' | 'port' | 'pathname'> {
  scheme: string;
  hosts: string[];
  path: string;
}

/** `a.com.` is `a.com`, to the browser's own patterns too. */
export function withoutFinalDot(host: string): string {
  return host.replace(/(?<=[^.])\.$/, '');
}

export function fitsRules(rules: UrlRules, href: string, topUrl?: string): boolean {
  return matcherFor(href, topUrl)(rules);
}

/** Reads the address once, for the rules of many scripts. `topUrl` is that of the page which a frame is in. */
export function matcherFor(address: string, topUrl = ''): (rules: UrlRules) => boolean {
  const fits = testerFor(address);
  const fitsTop = URL.canParse(topUrl) ? testerFor(topUrl) : undefined;
  return ({ include, exclude, offSites }) =>
    include.some(fits) && !exclude.some(fits) && !(fitsTop && offSites?.some(fitsTop));
}

function testerFor(address: string): (rule: UrlRule) => boolean {
  const url = new URL(address);
  url.hash = url.username = url.password = '';
  url.hostname = withoutFinalDot(url.hostname);
  const { href, protocol, hostname, port, pathname, search } = url;
  const hosts = [...new Set([hostname, hostname.replace(publicSuffix, '.tld')])];
  const parts = { href, port, pathname, hosts, scheme: protocol.slice(0, -1), path: pathname + search };
  return (rule) => fitsRule(rule, parts);
}

function fitsRule(rule: UrlRule, url: Address): boolean {
  if (rule.kind === 'regex') return new RegExp(rule.source, 'i').test(url.href);

  const { scheme, hosts, path } = url;
  if (rule.kind === 'glob') {
    const ports = url.port ? [`:${url.port}`, ''] : ['', `:${defaultPort(scheme)}`];
    return hosts.some((host) =>
      ports.some((port) => fitsGlob(rule.glob, `${scheme}://${host}${port}${path}`.toLowerCase())),
    );
  }
  return (
    (rule.scheme === '*' ? scheme === 'http' || scheme === 'https' : rule.scheme === scheme) &&
    hosts.some((host) => fitsGlob(rule.host, host) || fitsGlob(rule.host, `.${host}`)) &&
    (!rule.port || rule.port === (url.port || defaultPort(scheme))) &&
    (fitsGlob(rule.path, path) || fitsGlob(rule.path, url.pathname))
  );
}

function defaultPort(scheme: string): string {
  return scheme === 'https' ? '443' : '80';
}

/** Unlike a regular expression, this never backtracks, however many stars there are. */
function fitsGlob(glob: string, text: string): boolean {
  const [first = '', ...parts] = glob.split('*');
  const last = parts.pop();
  if (last === undefined) return glob === text;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.length - last.length >= from && text.endsWith(last);
}
