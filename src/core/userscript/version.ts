import { compareVersions, parseVersion, type Version } from '../version.ts';

/** Userscript versions are seldom semver. Any text is one, and only a letter starts a prerelease: `1.2-3` is `1.2.3`. */
export function compareUserscriptVersions(a: string, b: string): number {
  return compareVersions(read(a), read(b));
}

function read(text: string): Version {
  return parseVersion(text.normalize('NFKC').replace(/^\s*v(er(sion)?)?/i, ''), /[a-z]/);
}
