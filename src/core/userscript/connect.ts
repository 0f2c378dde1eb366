/** Whether a userscript may reach a host unasked: the page's own, or one that `@connect` covers. */
export function mayConnect(connects: readonly string[], pageUrl: string, hostname: string): boolean {
  if (hostname === new URL(pageUrl).hostname) return true;
  return connects.some((entry) => {
    if (entry === '*') return true;
    // People also write a scheme, a port or a leading wildcard.
    const domain = URL.parse(`http://${entry.replace(/^([a-z*]+:\/\/)?(\*?\.)?/i, '')}`)?.hostname;
    return entry !== 'self' && domain !== undefined && (hostname === domain || hostname.endsWith(`.${domain}`));
  });
}
