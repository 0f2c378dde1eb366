/** One node of a snapshot. Plain text has the role `text`, and is its value. */
export interface Line {
  depth: number;
  role: string;
  name?: string;
  ref?: string;
  states?: string[];
  value?: string;
  /** It goes on with the paragraph of the line before, after this space or none. */
  joins?: string;
  /** Of the document in a frame, whose lines follow. */
  documentId?: string;
}

export const defaultMaxChars = 40_000;

/** Page text cannot start a line, so it cannot pose as a node. */
export function describeLine({ role, name, ref, states = [], value }: Omit<Line, 'depth'>): string {
  const head = [role, name && JSON.stringify(name), ref && `[ref=${ref}]`, ...states.map((state) => `[${state}]`)];
  return head.filter(Boolean).join(' ') + (value ? `: ${value.replace(/\r?\n|[\r\u2028\u2029]/g, '\\n')}` : '');
}

export const formatLine = (line: Line): string => `${'  '.repeat(line.depth)}- ${describeLine(line)}`;

/** The lines that a test picks, each below those that contain it. */
export function withAncestors(lines: Line[], isPicked: (line: Line, index: number) => boolean): Line[] {
  const kept: Line[] = [];
  let above: Line[] = [];
  lines.forEach((line, index) => {
    while ((above.at(-1)?.depth ?? -1) >= line.depth) above.pop();
    above.push(line);
    if (!isPicked(line, index)) return;
    kept.push(...above);
    above = [];
  });
  return kept;
}

const contextLines = 2;

/** The rest of a row or list item belongs to a match, and so do its neighbours, as a label stands beside its field. */
export function search(lines: Line[], text: string): Line[] {
  const wanted = text.toLowerCase().replace(/\s+/g, ' ').trim();
  const picked = new Set<number>();
  let itemStart = -1;
  lines.forEach((line, index) => {
    if (line.depth <= (lines[itemStart]?.depth ?? -1)) itemStart = -1;
    if (line.role === 'row' || line.role === 'listitem') itemStart = index;
    if (!describeLine(line).toLowerCase().includes(wanted)) return;
    const item = lines[itemStart];
    if (!item) for (let near = index - contextLines; near <= index + contextLines; near++) picked.add(near);
    else if (!picked.has(index)) {
      picked.add(itemStart);
      for (let next = itemStart + 1; (lines[next]?.depth ?? -1) > item.depth; next++) picked.add(next);
    }
  });
  return withAncestors(lines, (_, index) => picked.has(index));
}

const noteLength = 150;

/** Whole lines up to a length, and then a note of what is missing. `goOn` says how to get the rest, from that line on. */
export function cut(texts: string[], maxChars: number, offset: number, goOn: (next: number) => string): string {
  const rest = texts.slice(offset);
  const whole = rest.join('\n');
  if (whole.length <= maxChars) return whole;
  const start = whole.slice(0, maxChars - noteLength);
  const kept = start.includes('\n') ? start.slice(0, start.lastIndexOf('\n')) : `${start.toWellFormed()}…`;
  const count = kept.split('\n').length;
  return `${kept}\n[Cut: ${rest.length - count} more lines, ${whole.length - kept.length} characters. ${goOn(offset + count)}]`;
}
