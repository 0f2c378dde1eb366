/** In the syntax that both JavaScript and the browser's request rules read. */
export const skillAddress = '^https?://[^/?#]+/[^?#]*\\.cat\\.md([?#].*)?$';

export interface Download {
  url: string;
  /** The folder to take from a repository's archive. */
  within?: string;
  /** The files that it lists lie beside this address, and not beside the one that it redirects to. */
  isBase?: boolean;
}

/** The most parts of a GitHub path that may belong to the name of the branch. */
const maxRefParts = 3;

/**
 * What to download for an address, in the order to try. A GitHub page stands for the skills in its folder.
 * Its address does not say where the branch's name ends and the path begins.
 *
 * Only github.com knows the user's cookies. For a private repository it redirects to its file hosts with a token that is
 * good for one file. Without cookies those hosts are asked directly, so a caller needs approval for no other.
 */
export function downloadsFor(address: URL, sendsCookies: boolean): Download[] {
  const asGiven = { url: address.href };
  const [owner, repo, ...below] = address.pathname.split('/').filter(Boolean);
  if (!repo) return [asGiven];
  const repository = `${owner}/${repo.replace(/\.git$/, '')}`;
  const fileAt = (parts: string[]): Download =>
    sendsCookies
      ? { url: `https://github.com/${repository}/raw/${parts.join('/')}`, isBase: true }
      : { url: `https://raw.githubusercontent.com/${repository}/${parts.join('/')}` };
  const archiveOf = (ref: string): string =>
    sendsCookies
      ? `https://github.com/${repository}/archive/${ref}.zip`
      : `https://codeload.github.com/${repository}/zip/${ref}`;

  if (address.host === 'raw.githubusercontent.com' && sendsCookies) return [asGiven, fileAt(below)];
  if (!/^(www\.)?github\.com$/.test(address.host)) return [asGiven];
  const [view = 'tree', ...rest] = below;
  if (view === 'raw' && sendsCookies) return [{ ...asGiven, isBase: true }];
  if (view !== 'blob' && view !== 'tree') return [asGiven];
  if (view === 'blob' && !/^(skill(\.cat)?\.md|assistant_tool\.\w+)$/i.test(rest.at(-1) ?? '')) return [fileAt(rest)];

  const parts = view === 'blob' ? rest.slice(0, -1) : rest;
  if (parts.length === 0) parts.push('HEAD');
  return parts.slice(0, maxRefParts).map((_, index) => ({
    url: archiveOf(parts.slice(0, index + 1).join('/')),
    within: parts
      .slice(index + 1)
      .map((part) => `${decodeURIComponent(part).normalize()}/`)
      .join(''),
  }));
}
