import type { Line } from './lines.ts';

const starts: Record<string, string> = { listitem: '- ', row: '' };

/** The text of a snapshot, a paragraph a line. Where the page marks its main part, only that. */
export function toProse(all: Line[]): string[] {
  const first = all.findIndex(({ role }) => role === 'main');
  const end = all.findIndex(({ depth }, index) => index > first && depth <= (all[first]?.depth ?? -1));
  const lines = first < 0 ? all : all.slice(first, end < 0 ? undefined : end);

  const paragraphs: string[] = [];
  let isOpen = false;
  for (const { role, name = '', value, states = [], ref, joins } of lines) {
    const level = Number(states.find((state) => state.startsWith('level='))?.slice(6) ?? 2);
    const start = role === 'heading' ? `${'#'.repeat(level)} ` : starts[role];
    const isSpoken = ref !== undefined || role === 'heading';
    const text = [isSpoken && name, value].filter(Boolean).join(': ');
    if (text && paragraphs.length > 0 && (isOpen || joins !== undefined))
      paragraphs.push(paragraphs.pop() + (isOpen ? '' : (joins ?? '')) + text);
    else if (text || start) paragraphs.push((start ?? '') + text);
    isOpen = !text && Boolean(start);
  }
  return paragraphs.flatMap((paragraph) => paragraph.split('\n'));
}
