import { HostError } from '../errors.ts';
import { excerpt } from '../lines.ts';

/** As a KeyboardEvent has it. `text` is what it types. */
export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text: string;
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
}

const named: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Escape: 27, Space: 32, PageUp: 33, PageDown: 34, End: 35, Home: 36 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Delete: 46 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const otherNames: Record<string, string> = { ' ': 'space', return: 'enter', esc: 'escape', del: 'delete' };
const modifiers = {
  altKey: /^(alt|option)$/i,
  ctrlKey: /^(control|ctrl)$/i,
  metaKey: /^(meta|cmd|command)$/i,
  shiftKey: /^shift$/i,
};

/** Reads `Enter`, `a` or `Control+Shift+ArrowLeft`. */
export function parseKey(written: string): Key {
  const held = written.split(/\+(?=.)/);
  const last = held.pop() ?? '';
  const wanted = otherNames[last.toLowerCase()] ?? last.toLowerCase();
  const name = Object.keys(named).find((one) => [wanted, `arrow${wanted}`].includes(one.toLowerCase()));
  const isKnown = (part: string): boolean => Object.values(modifiers).some((pattern) => pattern.test(part));
  if ((!name && [...last].length !== 1) || !held.every(isKnown)) {
    throw new HostError(
      'validation',
      `"${excerpt(written)}" is no key. Give one character, or a name such as Enter, Tab, Escape or ArrowDown, after any of Control+, Shift+, Alt+ and Meta+. To type text, use fill.`,
    );
  }

  const has = (pattern: RegExp): boolean => held.some((part) => pattern.test(part));
  const [altKey, ctrlKey, metaKey, shiftKey] = Object.values(modifiers).map(has) as [
    boolean,
    boolean,
    boolean,
    boolean,
  ];
  const isCommand = altKey || ctrlKey || metaKey;
  if ((ctrlKey || metaKey) && wanted === 'v')
    throw new HostError(
      'denied',
      'Pasting would read the user’s clipboard, which no approval of a site covers. Use fill.',
    );

  const key = name === 'Space' ? ' ' : (name ?? (shiftKey ? last.toUpperCase() : isCommand ? wanted : last));
  const capital = /^[a-z\d]$/i.test(key) ? key.toUpperCase() : '';
  return {
    key,
    code: name ?? (capital && `${/\d/.test(capital) ? 'Digit' : 'Key'}${capital}`),
    keyCode: name ? (named[name] ?? 0) : capital.charCodeAt(0) || 0,
    text: isCommand ? '' : name === 'Enter' ? '\r' : name && name !== 'Space' ? '' : key,
    ...{ altKey, ctrlKey, metaKey, shiftKey },
  };
}
