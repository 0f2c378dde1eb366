import { type Document, isNode, isScalar, LineCounter, parseDocument, visit, type YAMLError } from 'yaml';
import { at, fileError, HostError, messageOf, type Place } from '../errors.ts';
import { exceedsBytes, formatBytes, limits } from '../limits.ts';
import { excerpt, splitLines } from '../lines.ts';
import { blankOtherEntries, repairValues } from './yaml-repair.ts';

export interface FrontMatter {
  /** Every scalar is the text as typed, so that `1.10` and `007` survive. */
  data: Record<string, unknown>;
  /** The valid YAML from which `data` was read. */
  yaml: string;
  body: string;
  placeOf(...path: string[]): Place;
}

const essentialKeys = ['name', 'description', 'version', 'config'];

export function readFrontMatter(file: string, text: string, neededKeys: readonly string[] = []): FrontMatter {
  const { yamlLines, body } = splitAtFences(file, text);
  try {
    return { ...readYaml(file, yamlLines, neededKeys), body };
  } catch (error) {
    // The YAML library recurses, and so runs out of stack.
    throw error instanceof RangeError ? fileError({ file, line: 1 }, 'The front matter is nested too deeply.') : error;
  }
}

function readYaml(file: string, lines: string[], neededKeys: readonly string[]): Omit<FrontMatter, 'body'> {
  const repaired = repairValues(lines);

  // A key that we do not use must not sink the skill.
  let parsed = parseYaml(file, repaired);
  for (const keep of [[...essentialKeys, 'examples', 'metadata'], essentialKeys]) {
    if (parsed instanceof HostError) parsed = parseYaml(file, blankOtherEntries(repaired, [...keep, ...neededKeys]));
  }
  if (parsed instanceof HostError) throw parsed;
  return parsed;
}

/** `yamlLines` has an empty line for each one above the YAML, so its numbers are the file's. */
function splitAtFences(file: string, text: string): { yamlLines: string[]; body: string } {
  const raw = splitLines(text.replace(/^\uFEFF+/, ''));
  const open = raw.findIndex((line) => line.trim() !== '');
  const [, indent] = /^(\s*)-{3,}\s*$/.exec(raw[open] ?? '') ?? [];
  if (indent === undefined) {
    const place = { file, line: Math.max(open, 0) + 1 };
    throw fileError(place, 'There is no front matter. Start the file with "---", "name: …" and "---", a line each.');
  }

  // A file written inside indented code is indented as a whole.
  const lines = raw.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  const close = lines.findIndex((line, index) => index > open && /^(-{3,}|\.{3})\s*$/.test(line));
  if (close < 0) {
    throw fileError(
      { file, line: open + 1 },
      'The front matter is never closed. End it with "---", unindented, on a line of its own.',
    );
  }
  if (exceedsBytes(lines.slice(open + 1, close).join('\n'), limits.frontMatterBytes)) {
    const message = `The front matter cannot be larger than ${formatBytes(limits.frontMatterBytes)}.`;
    throw new HostError('limit_exceeded', at({ file, line: open + 1 }, message));
  }
  const garbled = lines.findIndex((line, index) => index < close && /(?!\t)\p{Cc}/u.test(line));
  if (garbled >= 0)
    throw fileError({ file, line: garbled + 1 }, 'This line has an invisible control character in it. Retype it.');
  return {
    yamlLines: lines.slice(0, close).map((line, index) => (index <= open || line.trim() === '' ? '' : line)),
    body: lines
      .slice(close + 1)
      .join('\n')
      .trim(),
  };
}

function parseYaml(file: string, lines: readonly string[]): Omit<FrontMatter, 'body'> | HostError {
  const yaml = lines.join('\n');
  const lineCounter = new LineCounter();
  // yaml's own check for repeated keys takes quadratic time, and refuses harmless exact repeats.
  const document = parseDocument(yaml, {
    lineCounter,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  const placeAt = (offset: number): Place => ({ file, line: Math.max(lineCounter.linePos(offset).line, 1) });

  const error = document.errors.find(({ code }) => code === 'TAB_AS_INDENT') ?? document.errors[0];
  if (error) {
    const place = placeAt(error.pos[0]);
    return fileError(place, explain(error, lines[(place.line ?? 1) - 1] ?? ''));
  }

  keepScalarsAsTyped(document);
  const conflict = findConflictingKey(document);
  if (conflict) {
    return fileError(placeAt(conflict.offset), `"${conflict.key}" is given twice with different values. Keep one.`);
  }

  const placeOf = (...path: string[]): Place => {
    const node = document.getIn(path, true);
    return placeAt(isNode(node) ? (node.range?.[0] ?? 0) : 0);
  };
  try {
    const data: unknown = document.toJS() ?? {};
    if (isMap(data)) return { data, yaml, placeOf };
    return fileError(placeOf(), 'The front matter must be lines of "key: value", such as "name: my-skill".');
  } catch (cause) {
    return fileError(placeOf(), `The front matter is not valid YAML: ${messageOf(cause)}.`);
  }
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function explain(error: YAMLError, line: string): string {
  if (error.code === 'TAB_AS_INDENT' || /^ *\t/.test(line)) {
    return 'A tab cannot indent the front matter, as its depth is undefined. Indent with spaces.';
  }
  if (/^[^\s:][^:]*$/.test(line)) {
    return `"${excerpt(line)}" is not "key: value". Indent it if it continues the line above, or close the front matter with "---" before it.`;
  }
  return `The front matter is not valid YAML near "${excerpt(line.trim())}": ${error.message}.`;
}

function keepScalarsAsTyped(document: Document): void {
  visit(document, {
    Scalar(_, node): void {
      if (typeof node.value === 'number' || typeof node.value === 'boolean') node.value = node.source;
    },
  });
}

function findConflictingKey(document: Document): { key: string; offset: number } | undefined {
  let conflict: { key: string; offset: number } | undefined;
  visit(document, {
    Map(_, { items }): void {
      const seen = new Map<unknown, unknown>();
      for (const { key, value } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value) && String(seen.get(key.value)) !== String(value)) {
          conflict ??= { key: String(key.value), offset: key.range?.[0] ?? 0 };
        }
        seen.set(key.value, value);
      }
    },
  });
  return conflict;
}
