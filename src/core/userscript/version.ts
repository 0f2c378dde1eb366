/**
 * Orders userscript versions, which are seldom semver: any number of parts, dates, and suffixes that
 * mark a version as earlier than the one without (`2.0-beta` and `2.0b` come before `2.0`).
 */
export function compareUserscriptVersions(a: string, b: string): number {
  const [left, right] = [a, b].map(toParts) as [string[], string[]];
  // Made here, as the first one loads locale data, which the service worker's start can do without.
  const collator = new Intl.Collator('en', { numeric: true });
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const order = compareParts(left[index] ?? '0', right[index] ?? '0', collator);
    if (order !== 0) return order;
  }
  return 0;
}

function toParts(version: string): string[] {
  return (
    version
      .normalize('NFKC')
      .toLowerCase()
      .replace(/^\s*v|\+.*/g, '')
      .match(/\d+|[a-z]+/g) ?? []
  );
}

function compareParts(a: string, b: string, collator: Intl.Collator): number {
  const [isNumberA, isNumberB] = [a, b].map((part) => /^\d/.test(part));
  if (isNumberA !== isNumberB) return isNumberA ? 1 : -1;
  return Math.sign(collator.compare(a, b));
}
