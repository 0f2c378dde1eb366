import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testBounded } from '../../../../src/core/userscript/bounded-regex.ts';

const bounded = (source, text) => testBounded(source, text, { steps: 1_000_000 });

const atom = fc.constantFrom(
  'a',
  'B',
  '.',
  '/',
  '\\.',
  '\\w',
  '\\d',
  '[^a]',
  '[a-c/]',
  '[)|(]',
  '\\x61',
  '{',
  ']',
  '1',
);
const quantifier = fc.constantFrom('', '', '*', '+', '?', '*?', '{2}', '{0,2}', '{1,}', '{0}', '{1,2}?');
const { alternatives } = fc.letrec((tie) => {
  const nested = (...openings) =>
    fc.tuple(fc.constantFrom(...openings), tie('alternatives')).map(([opening, inner]) => `${opening}${inner})`);
  const repeated = (body) => fc.tuple(body, quantifier).map((parts) => parts.join(''));
  return {
    term: fc.oneof(
      { maxDepth: 3 },
      { arbitrary: repeated(atom), weight: 4 },
      fc.constantFrom('^', '$', '\\b'),
      repeated(nested('(', '(?:')),
      nested('(?=', '(?!', '(?<=', '(?<!'),
    ),
    alternatives: fc
      .array(fc.array(tie('term'), { maxLength: 4 }), { minLength: 1, maxLength: 2 })
      .map((all) => all.map((terms) => terms.join('')).join('|')),
  };
});

test('it agrees with the browser’s engine', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aAb1/.{'), maxLength: 7 });
  const agrees = (body, isWhole, input) => {
    const source = isWhole ? `^(?:${body})$` : body;
    expect(bounded(source, input), `/${source}/ on "${input}"`).toBe(new RegExp(source, 'i').test(input));
  };
  fc.assert(fc.property(alternatives, fc.boolean(), text, agrees), { seed: 14, numRuns: 5000 });
});

test.each([
  ['^(\\w+)\\.test/\\1$', 'shop.test/SHOP'],
  ['^(\\w+)\\.test/\\1$', 'shop.test/hop'],
  ['(?<a>x|y)(z)\\k<a>\\2', '-yzyz'],
  ['(?<a>x|y)(z)\\k<a>\\2', '-xzyz'],
  ['^(a)?b\\1$', 'b'],
  ['^(?=(a+))\\1b', 'aab'],
  ['a\\1', 'a\u0001'],
])('/%s/ refers back as the browser does, on %j', (source, text) => {
  expect(bounded(source, text)).toBe(new RegExp(source, 'i').test(text));
});

test.each(['^(a+)+$', '^(a|a)*$', '^(a*)*(a*)*b', '(.*a){20}x', '^((a{1,9}){1,9}){1,9}$'])(
  '/%s/ needs a small part of its budget',
  (source) => {
    expect(testBounded(source, `${'a'.repeat(100)}!`, { steps: 200_000 })).toBe(false);
  },
);

test('it gives up when the budget is spent', () => {
  expect(() => bounded('(){999999999}x', 'a')).toThrow(RangeError);
});
