import { excerpt } from '../lines.ts';
import { describeLine, formatLine, type Line, withAncestors } from './lines.ts';

const mostGone = 8;

function countOf(lines: Line[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of lines.map(describeLine)) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

/** The lines of `these` that `those` lack. Of equal lines, the surplus counts. */
function surplus(these: Line[], those: Line[]): Set<Line> {
  const counts = countOf(those);
  return new Set(
    these.filter((line) => {
      const text = describeLine(line);
      const left = counts.get(text) ?? 0;
      counts.set(text, left - 1);
      return left <= 0;
    }),
  );
}

/** What is new or different, in the form of a snapshot, and then in short what has gone. */
export function describeChanges(before: Line[], after: Line[]): string[] {
  const fresh = surplus(after, before);
  const refs = new Set(after.map(({ ref }) => ref));
  const missing = surplus(before, after);
  const texts = withAncestors(after, (line) => fresh.has(line)).map(formatLine);

  // Text that other text has replaced needs no mention, and could be taken for what is there now.
  const hasNewText = [...fresh].some(({ ref }) => !ref);
  const gone: Line[] = [];
  for (let index = 0; index < before.length; index++) {
    const line = before[index] as Line;
    let end = index + 1;
    // A bare `row` is like every other, and has gone when all that it held has.
    const isBare = !line.name && !line.value && !line.ref;
    while ((before[end]?.depth ?? -1) > line.depth) end++;
    const inner = before.slice(index + 1, end);
    const isLost = (one: Line): boolean => (one.ref ? !refs.has(one.ref) : missing.has(one));
    const isGone =
      isBare && inner.length > 0
        ? inner.every(isLost) && (!hasNewText || inner.some(({ ref }) => ref))
        : isLost(line) && (line.ref || !hasNewText || !line.value);
    if (!isGone) continue;
    gone.push(isBare ? { ...line, name: inner[0]?.name ?? inner[0]?.value } : line);
    index = end - 1;
  }
  if (gone.length > 0) {
    const named = gone
      .slice(0, mostGone)
      .map(({ role, name, value }) => describeLine({ role, name: excerpt(name ?? value ?? '', 40) }));
    texts.push(`Gone: ${named.join(', ')}${gone.length > mostGone ? ` and ${gone.length - mostGone} more` : ''}.`);
  }
  const moved = findMoved(before, after);
  if (moved.size > 0) texts.push('In a new order:', ...withAncestors(after, (line) => moved.has(line)).map(formatLine));
  return texts.length > 0 ? texts : ['Nothing changed.'];
}

/** Sorting and dragging change only the order. It is judged by the lines that are there just once, before and after. */
function findMoved(before: Line[], after: Line[]): Set<Line> {
  const [had, has] = [countOf(before), countOf(after)];
  const isTelling = (line: Line): boolean => had.get(describeLine(line)) === 1 && has.get(describeLine(line)) === 1;
  const order = before.filter(isTelling).map(describeLine);
  return new Set(after.filter(isTelling).filter((line, index) => describeLine(line) !== order[index]));
}
