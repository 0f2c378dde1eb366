import { fileError } from './errors.ts';
import { splitLines } from './lines.ts';

export interface Tag {
  /** As written, without the `@`, but in lower case up to any `:locale`. */
  key: string;
  value: string;
  line: number;
}

export interface HeaderBlock {
  tags: Tag[];
  /** The line of the opening marker. */
  line: number;
  text: string;
}

const markerPattern = /^\/{2,}\s*==\s*(?:(\/)\s*)?(\w+)\s*==/;
const tagPattern = /^\/{2,}\s*@([\w-]+)((?<=name|description|antifeature):[a-z][\w-]*)?(?:[:=]|(?=\s|$))/i;

/** Reads the first `// ==Marker==` block of a script, where the marker is any of `markers`. */
export function readHeaderBlock(file: string, code: string, markers: readonly [string, ...string[]]): HeaderBlock {
  const lines = splitLines(code);
  const tags: Tag[] = [];
  let start: number | undefined;

  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    const marker = markerIn(line, markers);
    if (marker) {
      // ScriptCat's guide repeats the opening marker to close the block.
      if (start !== undefined)
        return {
          tags,
          line: start + 1,
          text: lines
            .slice(start, index + 1)
            .join('\n')
            .trim(),
        };
      if (marker === 'opening') start = index;
    } else if (start !== undefined) {
      const [whole, key, locale = ''] = tagPattern.exec(line) ?? [];
      if (whole && key)
        tags.push({ key: key.toLowerCase() + locale, value: line.slice(whole.length).trim(), line: index + 1 });
    }
  }

  const [marker] = markers;
  throw start === undefined
    ? fileError(
        { file, line: 1 },
        `There is no header. Start with "// ==${marker}==", "// @name …" and "// ==/${marker}==".`,
      )
    : fileError({ file, line: start + 1 }, `The header is never closed. End it with "// ==/${marker}==".`);
}

export function markerIn(line: string, markers: readonly string[]): 'opening' | 'closing' | undefined {
  const [, slash, word] = markerPattern.exec(line.trim()) ?? [];
  if (!markers.some((marker) => marker.toLowerCase() === word?.toLowerCase())) return undefined;
  return slash ? 'closing' : 'opening';
}

export function tagsNamed({ tags }: HeaderBlock, key: string): Tag[] {
  return tags.filter((tag) => tag.key === key && tag.value !== '');
}

/** The words of every tag with this key, up to any trailing comment. */
export function wordsOf(block: HeaderBlock, key: string): Tag[] {
  return tagsNamed(block, key).flatMap((tag) =>
    (tag.value.split(/\s\/\//)[0] ?? '')
      .split(/[\s,]+/)
      .filter(Boolean)
      .map((value) => ({ ...tag, value })),
  );
}
