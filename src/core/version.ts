/** Numbers stay text, without leading zeros, as a timestamp can be too long for a double. */
export interface Version {
  release: string[];
  prerelease: string[];
  build: string[];
}

/** Reads `RELEASE PRERELEASE+BUILD`. The release ends at the first match of `prereleaseStart`. */
export function parseVersion(text: string, prereleaseStart: RegExp): Version {
  const [main = '', ...build] = text.toLowerCase().split('+');
  const end = prereleaseStart.exec(main)?.index ?? main.length;
  const release = toParts(main.slice(0, end));
  while (release.at(-1) === '0') release.pop();
  return { release, prerelease: toParts(main.slice(end)), build: toParts(build.join('.')) };
}

/** Gives -1, 0 or 1. Unlike in semver a build counts, as authors ship fixes that change nothing else. */
export function compareVersions(a: Version, b: Version): number {
  return (
    compareLists(a.release, b.release) ||
    Number(a.prerelease.length === 0) - Number(b.prerelease.length === 0) ||
    compareLists(a.prerelease, b.prerelease) ||
    compareLists(a.build, b.build)
  );
}

function toParts(text: string): string[] {
  return (text.match(/\d+|[a-z]+/g) ?? []).map((part) => part.replace(/^0+(?=\d)/, ''));
}

function compareLists(a: string[], b: string[]): number {
  for (const [index, part] of a.entries()) {
    const other = b[index];
    if (other === undefined) return 1;
    if (part !== other) return isBefore(part, other) ? -1 : 1;
  }
  return a.length < b.length ? -1 : 0;
}

/** Digits sort before letters, which puts numbers before words as semver does. */
function isBefore(a: string, b: string): boolean {
  const areNumbers = /^\d/.test(a) && /^\d/.test(b);
  return areNumbers && a.length !== b.length ? a.length < b.length : a < b;
}
