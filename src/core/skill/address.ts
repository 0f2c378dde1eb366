/** In the syntax that both JavaScript and the browser's request rules read. */
export const skillAddress = '^https?://[^/?#]+/[^?#]*\\.cat\\.md([?#].*)?$';

export interface Download {
  url: string;
  /** The folder to take from a repository's archive. */
  within?: string;
}

/** The most parts of a GitHub path that may belong to the name of the branch. */
const maxRefParts = 3;

/**
 * What to download for an address, in the order to try. A GitHub page stands for the skills in its folder.
 * Its address does not say where the branch's name ends and the path begins.
 */
export function downloadsFor(address: URL): Download[] {
  const [owner, repo, view, ...rest] = address.pathname.split('/').filter(Boolean);
  if (!/^(www\.)?github\.com$/.test(address.host) || !repo || (view && view !== 'blob' && view !== 'tree')) {
    return [{ url: address.href }];
  }

  const repository = `${owner}/${repo.replace(/\.git$/, '')}`;
  if (view === 'blob' && !/^(skill(\.cat)?\.md|assistant_tool\.\w+)$/i.test(rest.at(-1) ?? '')) {
    return [{ url: `https://raw.githubusercontent.com/${repository}/${rest.join('/')}` }];
  }
  const parts = view === 'blob' ? rest.slice(0, -1) : rest;
  if (parts.length === 0) parts.push('HEAD');
  return parts.slice(0, maxRefParts).map((_, index) => ({
    url: `https://codeload.github.com/${repository}/zip/${parts.slice(0, index + 1).join('/')}`,
    within: parts
      .slice(index + 1)
      .map((part) => `${decodeURIComponent(part).normalize()}/`)
      .join(''),
  }));
}
