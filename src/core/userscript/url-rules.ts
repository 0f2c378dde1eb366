import { type Budget, testBounded } from './bounded-regex.ts';

/** This file is part of the guard that runs in pages, so it imports no library. */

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

/** A document, and the page that it is a frame in. */
export interface Place {
  url: string;
  topUrl?: string;
}

/** For the regular expressions of one script. An ordinary one takes a few for each character of the address. */
const maxRegexSteps = 1_000_000;

interface Address extends Pick<URL, 'href' | 'port' | 'pathname'> {
  scheme: string;
  hosts: string[];
  path: string;
}

/** `a.com.` is `a.com`, to the browser's own patterns too. */
export function withoutFinalDot(host: string): string {
  return host.replace(/(?<=[^.])\.$/, '');
}

/** Whether it takes the list of public suffixes to test these. */
export function usesSuffixes(rules: readonly UrlRule[]): boolean {
  return rules.some((rule) => rule.kind !== 'regex' && (rule.kind === 'glob' ? rule.glob : rule.host).includes('.tld'));
}

/** How many labels of a host are its public suffix. `suffixes` has those of several labels, each between spaces. */
export function suffixLength(host: string, suffixes: string): number {
  const labels = host.split('.').slice(-5);
  const isListed = (parts: string[]): boolean => suffixes.includes(` ${parts.join('.')} `);
  const start = labels.findIndex((_, n) => isListed(labels.slice(n)) || isListed(['*', ...labels.slice(n + 1)]));
  return start < 0 ? 1 : labels.length - start;
}

/** Reads the address once, for the rules of many scripts. A script whose rules take too long fits nowhere. */
export function matcherFor({ url, topUrl = '' }: Place, suffixes: string): (rules: UrlRules) => boolean {
  const own = toAddress(url, suffixes);
  const top = URL.canParse(topUrl) ? toAddress(topUrl, suffixes) : undefined;
  return ({ include, exclude, offSites = [] }) => {
    const budget = { steps: maxRegexSteps };
    const anyFits = (rules: UrlRule[], address: Address): boolean =>
      rules.some((rule) => fitsRule(rule, address, budget));
    try {
      return anyFits(include, own) && !anyFits(exclude, own) && !(top && anyFits(offSites, top));
    } catch {
      return false;
    }
  };
}

/** The rules of the places that are on none of these sites, and in no frame of theirs. */
export function outside(sites: UrlRule[]): UrlRules {
  return { include: [{ kind: 'glob', glob: '*' }], exclude: sites, offSites: sites };
}

function toAddress(address: string, suffixes: string): Address {
  const url = new URL(address);
  url.hash = url.username = url.password = '';
  url.hostname = withoutFinalDot(url.hostname);
  const { href, protocol, hostname, port, pathname, search } = url;
  const name = hostname.split('.').slice(0, -suffixLength(hostname, suffixes)).join('.');
  const hosts = name && !/\.\d+$/.test(hostname) ? [hostname, `${name}.tld`] : [hostname];
  return { href, port, pathname, hosts, scheme: protocol.slice(0, -1), path: pathname + search };
}

function fitsRule(rule: UrlRule, url: Address, budget: Budget): boolean {
  if (rule.kind === 'regex') return testBounded(rule.source, url.href, budget);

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
