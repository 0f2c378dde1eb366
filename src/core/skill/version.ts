import { compareVersions, parseVersion, type Version } from '../version.ts';

const date = /^\d{4}-\d\d?(?!\d)/;

/** Undefined where either is no version, which is a text without a digit. */
export function compareSkillVersions(a: string | undefined, b: string | undefined): number | undefined {
  const [left, right] = [read(a), read(b)];
  return left && right && compareVersions(left, right);
}

/** As in semver, `1.0.0-1` is a prerelease. The hyphens of a date only part its numbers. */
function read(given = ''): Version | undefined {
  const text = given.normalize('NFKC').replace(/^\D+/, '');
  return text ? parseVersion(text, date.test(text) ? /[a-z]/ : /[a-z-]/) : undefined;
}
