/**
 * Visits each place where the text has at least the first `minLength` characters of the pattern, with how many it has.
 * Places may overlap. What one has matched is not compared again for the next, which keeps the time linear.
 */
export function forEachPrefixMatch(
  text: string,
  pattern: string,
  minLength: number,
  visit: (at: number, length: number) => void,
): void {
  const head = pattern.slice(0, minLength);
  const first = text.indexOf(head);
  if (first < 0) return;
  /** For each offset into the pattern, how much of its own start recurs there. */
  const recurring = new Uint32Array(pattern.length);

  function scan(subject: string, from: number, onMatch: typeof visit): void {
    let start = 0;
    let end = 0;
    for (let at = subject.indexOf(head, from); at >= 0; at = subject.indexOf(head, at + 1)) {
      let length = at < end ? Math.min(recurring[at - start] ?? 0, end - at) : 0;
      while (length < pattern.length && subject[at + length] === pattern[length]) length++;
      if (at + length > end) [start, end] = [at, at + length];
      onMatch(at, length);
    }
  }

  scan(pattern, 1, (at, length) => {
    recurring[at] = length;
  });
  scan(text, first, visit);
}
