import { isScalar, parseDocument } from 'yaml';

/**
 * People type front matter as "key: whatever I want to say", which is often not YAML, or is YAML that
 * means something else. These repairs keep every line in its place, so errors keep their numbers.
 */

const skillKeys = 'name|description|version|metadata|config|scripts|references';
const fieldKeys = 'title|type|secret|required|default|values';
const looseSkillKey = new RegExp(`^(${skillKeys})\\s*[:：]\\s*`, 'i');
const looseFieldKey = new RegExp(`^( +)(${fieldKeys})[:：]\\s*`, 'i');
const startsWithKnownKey = new RegExp(`^(${skillKeys}|${fieldKeys}):`);
const entryPattern = /^( *)([\p{L}\p{N}_][\p{L}\p{N}_.-]*):(?:\s+|$)/u;
const blockScalarHeader = /^[|>][+\d-]{0,2}(\s+#.*)?$/;

export function repairValues(source: readonly string[]): string[] {
  const lines = source.map(repairKey);
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const [head, indent = '', key = ''] = entryPattern.exec(line) ?? [];
    if (!head) continue;
    const value = line.slice(head.length).trim();
    const isProse = indent === '' ? key === 'description' : isFieldProse(key, value);
    if (!isProse && /^(&\S+\s*)?(#.*)?$/.test(value)) continue; // A nested map or list follows.

    const end = endOfValue(lines, index, indent.length);
    const rest = source.slice(index + 1, end).map((next) => next.trim());
    const isMisindentedKey = !/^["'[{]/.test(value) && rest.some((next) => startsWithKnownKey.test(next));
    if (blockScalarHeader.test(value)) {
      for (let next = index + 1; next < end; next++) lines[next] = source[next] ?? '';
    } else if (!isMisindentedKey && (isProse || rest.length === 0)) {
      const text = intendedText([value, ...rest], isProse);
      if (text !== undefined) {
        lines[index] = `${indent}${key}: ${JSON.stringify(text)}`;
        lines.fill('', index + 1, end);
      }
    }
    index = end - 1;
  }
  return lines;
}

/** Empties the top-level entries whose keys are not in `keep`. */
export function blankOtherEntries(lines: readonly string[], keep: readonly string[]): string[] {
  let isKept = true;
  return lines.map((line) => {
    const [, indent, key = ''] = entryPattern.exec(line) ?? [];
    if (indent === '') isKept = keep.includes(key);
    // Stray prose stays, to be reported: it is usually a body whose closing fence is missing.
    const belongsToEntry = indent === '' || /^[\s\]}-]/.test(line);
    return isKept || !belongsToEntry ? line : '';
  });
}

/** `Name:x`, a full-width colon, and the no-break spaces that come with a paste from a web page. */
function repairKey(line: string): string {
  return line
    .replace(/^[ \u00A0\u3000]+/, (indent) => ' '.repeat(indent.length))
    .replace(looseSkillKey, (_, key: string) => `${key.toLowerCase()}: `)
    .replace(looseFieldKey, '$1$2: ')
    .replace(/^( *- +)(#\S+)\s*$/, (_, dash: string, item: string) => dash + JSON.stringify(item))
    .replace(/^( +[\w-]+)：\s*$/, '$1:');
}

/** Not where a config key of that name has its field below it, or in braces. */
function isFieldProse(key: string, value: string): boolean {
  return /^(title|description|default)$/i.test(key) && !/^($|#\s|\{\s*\w+:)/.test(value);
}

function endOfValue(lines: readonly string[], start: number, indent: number): number {
  let end = start + 1;
  for (let index = end; index < lines.length; index++) {
    const depth = (lines[index] ?? '').search(/\S/);
    if (depth > indent) end = index + 1;
    else if (depth >= 0) break;
  }
  return end;
}

/** The text that a value was meant to be, or undefined where YAML reads it rightly. */
function intendedText(parts: readonly string[], isProse: boolean): string | undefined {
  const text = foldLines(parts);
  if (/^["']/.test(text)) return isYamlScalar(parts.join('\n ')) ? undefined : unquoteLoosely(text);
  const [, inTypographicQuotes] = /^[“‘]([^“”‘’]*)[”’]$/.exec(text) ?? [];
  if (inTypographicQuotes !== undefined) return inTypographicQuotes;
  // In prose, "#4" and "#general" are words; only "# " starts a comment. Elsewhere only "#4" is spared.
  const comment = isProse ? /(^|\s)#(\s.*|$)/ : /(^|\s)#(?!\d).*/;
  const plain = foldLines(parts.map((part) => part.replace(comment, '').trim()));
  if (isProse) return /^(~|null|\*\w+)?$/.test(plain) || /^&\w+ /.test(plain) ? undefined : plain;
  return !/^[[{]/.test(plain) && /^[@`%]|^\*(?!\w+$)|:(\s|$)|\s#/.test(plain) ? plain : undefined;
}

/** As YAML does: a line break is a space, and an empty line is a line break. */
function foldLines(parts: readonly string[]): string {
  return parts
    .join('\n')
    .trim()
    .replace(/\n(\n*)/g, (_, blanks: string) => blanks || ' ');
}

function isYamlScalar(text: string): boolean {
  const { errors, contents } = parseDocument(text, { prettyErrors: false });
  return errors.length === 0 && isScalar(contents);
}

/** `'It's fine'` loses its outer quotes, `"Yes" or "no"` keeps them, and a lone quote stays an error. */
function unquoteLoosely(text: string): string | undefined {
  const quote = text.charAt(0);
  const second = text.indexOf(quote, 1);
  if (second < 0) return undefined;
  const wrapsAll = text.endsWith(quote) && !/[\s,.:;]/.test(text.charAt(second + 1));
  return wrapsAll ? text.slice(1, -1) : text;
}
