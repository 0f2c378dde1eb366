/**
 * Tests a regular expression, ignoring letter case, in bounded time. The browser's engine tries one way after another,
 * which can take years on an ordinary address. This follows all ways at once, as a set of the places that they have reached.
 * It is part of the guard that runs in pages, so it imports nothing.
 */

/** A position in the text. Where groups are referred to, it also stands for what they have captured. */
type Places = Set<number>;
type Step = (from: Places) => Places;

export interface Budget {
  steps: number;
}

export function tokensOf(source: string): string[] {
  const token =
    /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|k<[^>]+>|\d+|.)|\[(?:\\.|[^\\\]])*\]|\((?:\?(?:<?[=!]|<[^>]+>|[a-z-]*:))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
  return source.match(token) ?? [];
}

const atoms = new Map<string, RegExp>();

/** `source` must be valid. Throws a RangeError once the budget is spent. */
export function testBounded(source: string, text: string, budget: Budget): boolean {
  const tokens = tokensOf(source);
  const groups = tokens.filter((token) => /^\((\?<[^=!].*)?$/s.test(token));
  const groupOf = (token: string): number => {
    const number = Number(/^\\(\d+)$/.exec(token)?.[1] ?? groups.indexOf(token.replace(/^\\k</, '(?<')) + 1);
    return token.startsWith('\\') && number <= groups.length ? number : 0;
  };
  const referred = new Set(tokens.map(groupOf));
  const width = text.length + 1;
  const captures: string[][] = [[]];
  const captureIds = new Map<string, number>();
  let [next, groupCount] = [0, 0];

  /** A step that takes each place by itself. */
  const fromEach =
    (visit: (place: number, at: number, reach: (place: number) => void) => void): Step =>
    (from) => {
      budget.steps -= from.size + 1;
      if (budget.steps < 0) throw new RangeError('The regular expression takes too long.');
      const reached: Places = new Set();
      const reach = (place: number): void => void reached.add(place);
      for (const place of from) visit(place, place % width, reach);
      return reached;
    };
  const capturesAt = (place: number): string[] => captures[Math.floor(place / width)] ?? [];
  const placesFrom = (first: number, count: number): Places => new Set(Array.from(Array(count), (_, n) => first + n));

  function readAlternatives(): Step {
    const sequences: Step[][] = [[]];
    for (let token = tokens[next++]; token !== undefined && token !== ')'; token = tokens[next++]) {
      if (token === '|') sequences.push([]);
      else sequences.at(-1)?.push(withQuantifier(token.startsWith('(') ? readGroup(token) : toAtom(token)));
    }
    const follow = (steps: Step[], from: Places): Places =>
      steps.reduce((places, step) => (places.size > 0 ? step(places) : places), from);
    return (from) => new Set(sequences.flatMap((steps) => [...follow(steps, from)]));
  }

  function readGroup(opening: string): Step {
    const number = groups.includes(opening) ? ++groupCount : -1;
    const inner = readAlternatives();
    const [, isBehind, sign] = /^\(\?(<)?([=!])$/.exec(opening) ?? [];
    if (!sign && !referred.has(number)) return inner;
    return fromEach((place, at, reach) => {
      const ends = [...inner(isBehind ? placesFrom(place - at, at + 1) : new Set([place]))];
      const found = isBehind ? ends.filter((end) => end % width === at) : ends;
      if (sign === '!' && found.length === 0) reach(place);
      for (const end of sign === '!' ? [] : found)
        reach(sign ? end - (end % width) + at : withCapture(end, number, text.slice(at, end % width)));
    });
  }

  function withCapture(place: number, number: number, captured: string): number {
    const all = Object.assign([...capturesAt(place)], { [number]: captured.toLowerCase() });
    const key = JSON.stringify(all);
    budget.steps -= key.length;
    if (!captureIds.has(key)) captureIds.set(key, captures.push(all) - 1);
    return (captureIds.get(key) ?? 0) * width + (place % width);
  }

  function toAtom(token: string): Step {
    const number = groupOf(token);
    if (number > 0) {
      return fromEach((place, at, reach) => {
        const captured = capturesAt(place)[number] ?? '';
        if (text.slice(at, at + captured.length).toLowerCase() === captured) reach(place + captured.length);
      });
    }
    // One character or assertion cannot backtrack.
    const atom = atoms.get(token) ?? new RegExp(token, 'iy');
    atoms.set(token, atom);
    return fromEach((place, at, reach) => {
      atom.lastIndex = at;
      if (atom.test(text)) reach(place - at + atom.lastIndex);
    });
  }

  function withQuantifier(step: Step): Step {
    const [isThere, sign, least, comma, most] = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/.exec(tokens[next] ?? '') ?? [];
    if (!isThere) return step;
    next++;
    const min = Number(least ?? sign === '+');
    const max = sign === '?' ? 1 : Number(most || (sign || comma ? Number.POSITIVE_INFINITY : least));
    const keep = fromEach((place, _, reach) => reach(place));
    return (from) => {
      let fresh = from;
      for (let count = 0; count < min && fresh.size > 0; count++) fresh = keep(step(fresh));
      const reached = new Set(fresh);
      for (let count = min; count < max && fresh.size > 0; count++)
        fresh = new Set([...step(fresh)].filter((place) => !reached.has(place) && reached.add(place)));
      return reached;
    };
  }

  const isAnchored = tokens[0] === '^' && !tokens.includes('|');
  return readAlternatives()(placesFrom(0, isAnchored ? 1 : width)).size > 0;
}
