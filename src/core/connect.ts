/** The domain that a `@connect` entry names, or `*`. People also write a scheme, a port or a leading wildcard. */
export function domainOf(entry: string): string | undefined {
  if (entry === '*') return entry;
  return entry === 'self' ? undefined : URL.parse(`http://${entry.replace(/^([a-z*]+:\/\/)?(\*?\.)?/i, '')}`)?.hostname;
}

/** An entry covers its subdomains too. */
export function coversHost(connects: readonly string[], hostname: string): boolean {
  return connects
    .map(domainOf)
    .some(
      (domain) => domain !== undefined && (domain === '*' || hostname === domain || hostname.endsWith(`.${domain}`)),
    );
}
