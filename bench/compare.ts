export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** Each subject's median. They take turns, so that a change in the machine's load hits all. A first round only warms up. */
export async function inTurn<Subject>(
  subjects: Subject[],
  rounds: number,
  measure: (subject: Subject) => Promise<number>,
): Promise<number[]> {
  const turns = subjects.map((subject) => ({ subject, samples: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    // Whoever goes first is at a disadvantage, so that changes too.
    for (const { subject, samples } of round % 2 ? turns : turns.toReversed()) samples.push(await measure(subject));
  }
  return turns.map(({ samples }) => median(samples.slice(1)));
}

export function printHead(title: string, [base, ...others]: string[]): void {
  const columns = [title, `${base} (ms)`, ...others.flatMap((name) => [`${name} (ms)`, '×'])];
  console.log(`\n| ${columns.join(' | ')} |\n|${'---|'.repeat(columns.length)}`);
}

/** Each time after the first is followed by its multiple of the first. */
export function printRow(name: string, [baseMs = Number.NaN, ...others]: number[]): void {
  const format = (ms: number): string => (ms < 100 ? ms.toPrecision(3) : ms.toFixed(0));
  const cells = others.flatMap((ms) => [format(ms), (ms / baseMs).toFixed(ms / baseMs < 2 ? 2 : 1)]);
  console.log(`| ${[name, format(baseMs), ...cells].join(' | ')} |`);
}
