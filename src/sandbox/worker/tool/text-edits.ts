export interface LineEdit {
  startLine: number;
  content: string;
}

export interface BlockEdit {
  existingBlock: string;
  newBlock: string;
  contextBefore?: string | null;
  contextAfter?: string | null;
  startLineHint?: number | null;
}

interface Change {
  from: number;
  to: number;
  insert: string;
}

/** Every edit is placed in the original text. If one cannot be, or two overlap, the result is undefined. */

export function insertLines(text: string, edits: LineEdit[]): string | undefined {
  const starts = lineStarts(text);
  const changes = edits.map(({ startLine, content }) => {
    // The line after the last is the end of the text.
    if (startLine === starts.length + 1)
      return { from: text.length, to: text.length, insert: (/(^|\n)$/.test(text) ? '' : '\n') + content };
    const from = starts[startLine - 1];
    return from === undefined
      ? undefined
      : { from, to: from, insert: content.endsWith('\n') ? content : `${content}\n` };
  });
  return applyChanges(text, changes);
}

/** A line edit replaces as many lines as its content has. */
export function replaceParts(text: string, edits: (LineEdit | BlockEdit)[]): string | undefined {
  const starts = lineStarts(text);
  const changes = edits.map((edit) => {
    if ('existingBlock' in edit) return findBlock(text, starts, edit);
    const insert = edit.content.replace(/\n$/, '');
    const from = starts[edit.startLine - 1];
    const next = starts[edit.startLine - 1 + insert.split('\n').length];
    return from === undefined ? undefined : { from, to: next === undefined ? text.length : next - 1, insert };
  });
  return applyChanges(text, changes);
}

/** Of several places, the context and then the hint must single one out. */
function findBlock(text: string, starts: number[], edit: BlockEdit): Change | undefined {
  const { existingBlock: block, newBlock, contextBefore, contextAfter, startLineHint } = edit;
  const places: number[] = [];
  for (let from = block ? text.indexOf(block) : -1; from >= 0; from = text.indexOf(block, from + 1)) {
    const fitsBefore = !contextBefore || text.slice(0, from).trimEnd().endsWith(contextBefore.trim());
    if (
      fitsBefore &&
      (!contextAfter ||
        text
          .slice(from + block.length)
          .trimStart()
          .startsWith(contextAfter.trim()))
    )
      places.push(from);
  }
  if (places.length > 1 && !startLineHint) return undefined;
  const distance = (place: number): number =>
    Math.abs(starts.findLastIndex((start) => start <= place) + 1 - (startLineHint ?? 0));
  const [from] = places.map((place) => [place, distance(place)] as const).sort((a, b) => a[1] - b[1])[0] ?? [];
  return from === undefined ? undefined : { from, to: from + block.length, insert: String(newBlock) };
}

function applyChanges(text: string, changes: (Change | undefined)[]): string | undefined {
  const placed = changes.filter((change) => change !== undefined).sort((a, b) => a.from - b.from);
  if (placed.length < changes.length) return undefined;
  let result = '';
  let done = 0;
  for (const { from, to, insert } of placed) {
    if (from < done) return undefined;
    result += text.slice(done, from) + insert;
    done = to;
  }
  return result + text.slice(done);
}

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
}
