import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HostError } from '../../../src/core/errors.ts';
import { toSafePath } from '../../../src/core/skill/package-files.ts';
import { compareSkillVersions } from '../../../src/core/skill/version.ts';
import { parseMatch } from '../../../src/core/userscript/match-pattern.ts';
import { matcherFor } from '../../../src/core/userscript/url-rules.ts';
import { compareUserscriptVersions } from '../../../src/core/userscript/version.ts';
import { parsers } from '../../fixtures/parsers.ts';

const check = (property, numRuns = 300) => fc.assert(property, { seed: 1, numRuns });
const oneOf = (values) => fc.constantFrom(...values);
const textOf = (pieces, maxLength = 20) => fc.string({ unit: oneOf(pieces), maxLength, size: 'max' });

/** What a parser gives, or the message of one of our errors. Any other error is a crash. */
async function outcome(parse, text) {
  try {
    return await parse(text);
  } catch (error) {
    expect(error).toBeInstanceOf(HostError);
    return error.message;
  }
}

describe.each(Object.entries(parsers))('%s', (_, { parse, wrap = (text) => text, starts, pieces, hard = [] }) => {
  const file = fc.tuple(oneOf(starts), textOf(pieces)).map(([start, text]) => wrap(start + text));

  test('any text gives a result or one of our errors', () =>
    check(fc.asyncProperty(file, async (text) => void expect(await outcome(parse, text)).toBeDefined())));

  // No clock is read: at this length, quadratic time would take longer than a test may.
  test('so does a piece that is repeated to a great length', async () => {
    const length = wrap('').startsWith('---') ? 250_000 : 600_000;
    const repeats = fc.sample(fc.tuple(oneOf(starts), oneOf(pieces)), { seed: 1, numRuns: 3 });
    for (const [start, piece] of [...repeats, ...hard]) {
      let text = start;
      for (let count = 0; Buffer.byteLength(piece) * count < length && text.length < length; count++)
        text += piece.replace('$n', count);
      expect(await outcome(parse, wrap(`${text}!`))).toBeDefined();
    }
  });

  const isFile = wrap('') !== '';
  if (!isFile) return;
  test('a BOM and other line ends change nothing', () =>
    check(
      fc.asyncProperty(
        file,
        oneOf(['\r\n', '\r']),
        async (text, lineEnd) =>
          void expect(await outcome(parse, `\uFEFF${text.replaceAll('\n', lineEnd)}`)).toEqual(
            await outcome(parse, text),
          ),
      ),
    ));
});

describe('a re-spaced twin gives the same', () => {
  /** In a template, `·` is a space that may be wider, and `¬` is where spaces may be added. */
  const templates = {
    'front matter': [
      '---¬\nname:·some¬',
      '\n---¬\nBody',
      ['description:·Two words¬', 'version:·1.10¬', 'examples:·[¬a¬,·b c¬]¬', 'config:¬\n  k:¬\n    secret:·true¬'],
    ],
    'a userscript header': [
      '¬//¬==UserScript==¬\n¬//¬@name·Some name¬',
      '\n¬//¬==/UserScript==¬',
      ['match·*://*.a.com/*', 'include·/^https:/', 'exclude·*/b*', 'grant·GM_log·GM.getValue', 'version·1.0 beta']
        .concat(['resource·logo·https://a.com/l.png', 'run-at·document-end', 'noframes', 'name:zh·名字'])
        .map((tag) => `¬//¬@${tag}¬`),
    ],
    'a SkillScript header': [
      '¬//¬==SkillScript==¬\n¬//¬@name·some¬',
      '\n¬//¬==/SkillScript==¬',
      ['param·n·number·[¬required¬]·How many', 'param·unit·string[¬a¬,¬b¬]·Which', 'timeout·2¬min', 'connect·a.com']
        .concat(['grant·fetch', 'require·https://a.com/l.js', 'description·Two words'])
        .map((tag) => `¬//¬@${tag}¬`),
    ],
  };

  test.each(Object.entries(templates))('%s', (name, [head, foot, lines]) => {
    const read = (text) =>
      JSON.stringify(parsers[name].parse(text), (key, value) => (key === 'headerText' ? '' : value));
    const spaces = fc.infiniteStream(textOf([' ', '\t'], 3));
    check(
      fc.property(fc.shuffledSubarray(lines), spaces, (chosen, space) => {
        const template = [head, ...chosen].join('\n') + foot;
        const twin = template.replace(/[·¬]/g, (mark) => space.next().value || (mark === '·' ? ' ' : ''));
        expect(read(twin)).toBe(read(template.replaceAll('·', ' ').replaceAll('¬', '')));
      }),
    );
  });
});

test('the pattern of an address fits it in any letter case, and not its neighbour', () =>
  check(
    fc.property(fc.webUrl(), (address) => {
      const { href, protocol, hostname, pathname } = new URL(address);
      const rules = { include: [parseMatch(`${protocol}//${hostname}`.toUpperCase() + pathname)], exclude: [] };
      expect(matcherFor({ url: href }, '')(rules)).toBe(true);
      expect(matcherFor({ url: `${protocol}//x${hostname}${pathname}` }, '')(rules)).toBe(false);
    }),
  ));

test.each([compareUserscriptVersions, compareSkillVersions])('%o is an order, blind to spaces and a "v"', (compare) => {
  const number = fc.nat(11);
  const version = fc
    .tuple(fc.array(number, { minLength: 1, maxLength: 3 }), oneOf(['', '-beta', '-beta.2', '-rc.10', '+build']))
    .map(([numbers, suffix]) => numbers.join('.') + suffix);
  check(
    fc.property(version, version, version, (a, b, c) => {
      expect(compare(a, b) + compare(b, a)).toBe(0);
      if (compare(a, b) <= 0 && compare(b, c) <= 0) expect(compare(a, c)).toBeLessThanOrEqual(0);
      expect(compare(`\uFEFF v${a} \r\n`, b)).toBe(compare(a, b));
    }),
  );
});

test('a path that is taken stays inside its folder, however its system spells it', () =>
  check(
    fc.asyncProperty(textOf(['a', 'é', '/', '.', '..', 'D:', ' '], 8), async (path) => {
      const safe = await outcome(toSafePath, path);
      if (safe.includes('cannot name')) return;
      expect(posix.join('/root', safe)).toBe(`/root/${safe}`);
      expect(win32.join('C:\\root', safe)).toMatch(/^C:\\root\\/);
      expect(toSafePath(`.\\${path.replaceAll('/', '\\').normalize('NFD')}`)).toBe(safe);
    }),
  ));
