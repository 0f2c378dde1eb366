export const allSites = '*';

/** What pages are approved by: their host. A blank tab has none, and stands for itself. */
export function siteOf(url: string): string {
  return URL.parse(url.replace(/^blob:/, ''))?.hostname || 'about:blank';
}

/** All that is shown of a URL whose site is not approved. */
export const withoutDetails = (url: string): string =>
  /^https?:/.test(url) ? `${new URL(url).origin}/` : 'about:blank';
