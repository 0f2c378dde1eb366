import { forEachPrefixMatch } from '../prefix-matches.ts';
import { commonStartOf } from './common-start.ts';
import type { ConfigValues } from './model.ts';

/** Other text has fewer of a secret's characters by chance. */
const tellingLength = 8;
/** Past the common start, this many tell where the text breaks off, as a cut line or a parser's message does. */
const tellingLengthIfCut = 3;
/** Without its common start before it, a token needs more to be known by. */
const tellingLengthOfToken = 16;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const encodings: ((text: string) => string)[] = [
  (text) => text,
  inJson,
  (text) => inJson(inJson(text)),
  encodeURI,
  encodeURIComponent,
  (text) => new URLSearchParams({ '': text }).toString().slice(1),
];

/** Scripts without letter case, such as Chinese, put no space before a word, and so do not count. */
const wordCharacter = /[\p{Lu}\p{Ll}\d]/u;
const digit = /\d/;
/** These end in a letter or digit, but stand for a separator: `\n`, `%20`, a terminal's colour. */
const endsInEscape = /(?:\\[bfnrt]|\\u[\da-f]{4}|%(?:25)?[\da-f]{2}|\[[\d;]+m)$/i;

/** One way in which a secret can be written. */
interface Form {
  text: string;
  /** How much of it has to show, where the text goes on with a word and where it does not. */
  minLength: number;
  minLengthIfCut: number;
  /** Next to such a character, it is only a part of something else. */
  joinsWith: RegExp | undefined;
  isNumber: boolean;
}

/** Masks each secret as it is, as it looks in JSON and in addresses, and where its telling part is cut short. */
export function maskSecrets(text: string, secrets: ConfigValues): string {
  let hidden: Uint8Array | undefined;
  let positions: Set<number> | undefined;

  function isPosition(at: number, form: Form): boolean {
    if (text[at - 1] !== ':' || !form.isNumber) return false;
    positions ??= findPositions(text);
    return positions.has(at);
  }

  for (const form of Object.values(secrets).flatMap(formsOf)) {
    let hiddenUpTo = 0;
    forEachPrefixMatch(text, form.text, Math.min(tellingLength, form.text.length), (at, length) => {
      const end = at + length;
      const needed = wordCharacter.test(text.charAt(end)) ? form.minLength : form.minLengthIfCut;
      if (length < Math.min(needed, form.text.length)) return;
      if (isJoined(text, at, end, form) || isPosition(at, form)) return;
      hidden ??= new Uint8Array(text.length);
      hidden.fill(1, Math.max(at, hiddenUpTo), end);
      hiddenUpTo = Math.max(end, hiddenUpTo);
    });
  }
  return hidden ? replaceHidden(text, hidden) : text;
}

function formsOf(value: ConfigValues[string]): Form[] {
  if (typeof value === 'boolean' || value === '') return [];
  const secret = String(value).toWellFormed();
  const common = commonStartOf(secret);
  const token = secret.slice(common.length);
  // A script may log the token of `Bearer …`, or the path of an address, by itself.
  const hasToken = /[\W_]$/.test(common) && token.length >= tellingLength && digit.test(token) && /[a-z]/i.test(token);
  const isNumber = /^-?[\d.]+$/.test(secret);
  const joinsWith = secret.length < tellingLength ? wordCharacter : isNumber ? digit : undefined;

  const forms = new Map<string, Form>();
  const add = (text: string, minLength: number, minLengthIfCut: number): void =>
    void forms.set(text, { text, minLength, minLengthIfCut, joinsWith, isNumber });
  for (const encode of encodings) {
    const lengthWith = (more: number): number => encode(secret.slice(0, common.length + more).toWellFormed()).length;
    add(
      encode(secret),
      lengthWith(tellingLength),
      lengthWith(Math.max(tellingLengthIfCut, tellingLength - common.length)),
    );
    if (hasToken) add(encode(token), tellingLengthOfToken, tellingLengthOfToken);
  }
  return [...forms.values()];
}

/** Whether a longer word or number runs through either end, also across a decimal point. */
function isJoined(text: string, start: number, end: number, { joinsWith, isNumber }: Form): boolean {
  if (!joinsWith) return false;
  const runsThrough = (at: number): boolean =>
    (joinsWith.test(text.charAt(at - 1)) && joinsWith.test(text.charAt(at))) ||
    (isNumber && /\d\.\d/.test(text.slice(Math.max(0, at - 2), at + 2)));
  return runsThrough(end) || (runsThrough(start) && !endsInEscape.test(text.slice(Math.max(0, start - 12), start)));
}

/** Where the line and column numbers of stack frames begin, also in JSON, and the line of `main.js:7: message`. */
function findPositions(text: string): Set<number> {
  const positions = new Set<number>();
  for (const frame of text.matchAll(/ {4}at [^\n\\"]*/g)) {
    for (const { 0: line, index } of frame[0].matchAll(/:\d{1,9}(?=:\d{1,9}(?:\)|$))/g))
      positions.add(frame.index + index + 1).add(frame.index + index + line.length + 1);
  }
  for (const { 0: file, index } of text.matchAll(/^[^:\n]{1,200}\.[a-z]{1,4}:(?=\d{1,9}: )/gm))
    positions.add(index + file.length);
  return positions;
}

function replaceHidden(text: string, hidden: Uint8Array): string {
  let masked = '';
  let from = 0;
  for (let at = hidden.indexOf(1); at >= 0; at = hidden.indexOf(1, from)) {
    masked += `${text.slice(from, at)}••••`;
    from = hidden.indexOf(0, at);
    if (from < 0) return masked;
  }
  return masked + text.slice(from);
}
