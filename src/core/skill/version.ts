import coerce from 'semver/functions/coerce.js';

/** Orders by semver, reading `1.2` and `v1` as `1.2.0` and `1.0.0`. Undefined where either is no version. */
export function compareSkillVersions(a: string | undefined, b: string | undefined): number | undefined {
  const [left, right] = [a, b].map((version) => coerce(version, { includePrerelease: true, loose: true }));
  return left && right ? left.compare(right) : undefined;
}
