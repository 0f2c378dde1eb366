import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareSkillVersions } from '../../../src/core/skill/version.ts';
import { compareUserscriptVersions } from '../../../src/core/userscript/version.ts';
import cases from '../../fixtures/cases/versions.json';

const more = [
  { a: 'v1.2', b: '1.2', order: 0 },
  { a: ' Version 1.2', b: '１.２', order: 0 },
  { a: '1.1a', b: '1.1b', order: -1 },
  { a: '1.0-BETA', b: '1.0.0-beta', order: 0 },
  { a: '1.0-beta', b: '1.0.0-alpha', order: 1 },
  { a: '1.0-rc10', b: '1.0-rc9', order: 1 },
  { a: '1.0.0.1', b: '1.0.0.2', order: -1 },
  { a: '1.0.0.1-beta', b: '1.0.0', order: 1 },
  { a: '1.12+1', b: '1.12+2', order: -1 },
  { a: '1.12+10', b: '1.12+9', order: 1 },
  { a: '1.12+99', b: '1.12.1', order: -1 },
  { a: '1.2+build7', b: '1.2+build8', order: -1 },
  { a: '1.2+build7', b: '1.2', order: 1 },
  { a: '1.2+build-7', b: '1.2-rc+9', order: 1 },
  { a: '2024-9-30', b: '2024-10-01', order: -1 },
  { a: '2024-06-29', b: '2024.6.29', order: 0 },
  { a: '2024-06-29-2', b: '2024-06-29', order: 1 },
  { a: '2024-06-29T09:30', b: '2024-06-29T10:00', order: -1 },
  { a: '20240101120000000002', b: '20240101120000000001', order: 1 },
];

const check = (property) => fc.assert(property, { seed: 1, numRuns: 500 });
// Few pieces, so that ties and near ties are common.
const pieces = fc.constantFrom('0', '1', '2', '10', '01', '2024', '.', '.', '-', '+', 'a', 'rc', 'v', ' ', '版');
const anyVersion = fc
  .tuple(fc.constantFrom('0', '1', 'v1', '1.0', '2024-1'), fc.array(pieces, { maxLength: 5 }))
  .map(([start, rest]) => start + rest.join(''));
const numbers = fc.array(fc.bigInt({ min: 0n, max: 10n ** 25n }), { minLength: 1, maxLength: 8 });

describe.each([
  ['userscripts', compareUserscriptVersions],
  ['skills', compareSkillVersions],
])('the versions of %s', (_, compare) => {
  test.each([...cases, ...more])('$a against $b is $order', ({ a, b, order }) => {
    expect(compare(a, b)).toBe(order);
    expect(compare(b, a) + order).toBe(0);
  });

  test('are in a total order', () =>
    check(
      fc.property(fc.array(anyVersion, { minLength: 3, maxLength: 6 }), (versions) => {
        // Only in a total order does every pair agree with how many versions each of the two is above.
        const rank = (version) => versions.filter((other) => compare(version, other) > 0).length;
        const pairs = versions.flatMap((a) => versions.map((b) => [a, b]));
        expect(pairs.filter(([a, b]) => compare(a, b) !== Math.sign(rank(a) - rank(b)))).toEqual([]);
      }),
    ));

  test('rise with any one number, in the release, the prerelease or the build', () =>
    check(
      fc.property(fc.constantFrom('', 'v', '1.0-rc.', '1.0+', '1.0-rc+b'), numbers, fc.nat(), (start, parts, at) => {
        const raised = parts.map((part, index) => (index === at % parts.length ? part + 1n : part));
        expect(compare(start + parts.join('.'), start + raised.join('.'))).toBe(-1);
      }),
    ));

  test('put a release after its prereleases and before its builds, and those before the next release', () =>
    check(
      fc.property(numbers, (parts) => {
        const rising = ['-a', '-a+1', '-a.1', '-a.b', '-b', '', '+1', '+1.1', '.0.1-a'].map(
          (suffix) => parts.join('.') + suffix,
        );
        expect(rising.slice(1).filter((version, index) => compare(version, rising[index]) !== 1)).toEqual([]);
      }),
    ));
});

test('a number after a hyphen is a prerelease of a skill, and a further part for a userscript', () => {
  expect(compareSkillVersions('1.0.1-0', '1.0.1')).toBe(-1);
  expect(compareSkillVersions('1.0.1-2', '1.0.1-alpha')).toBe(-1);
  expect(compareUserscriptVersions('1.0.1-2', '1.0.1')).toBe(1);
});

test.each([undefined, '', ' ', 'v', 'latest'])('%j is no version of a skill', (text) => {
  expect([compareSkillVersions(text, '1'), compareSkillVersions('1', text), compareSkillVersions(text, text)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('a userscript without a number in its version is older than any with one', () => {
  expect(['', 'beta'].map((text) => compareUserscriptVersions(text, '0.1'))).toEqual([-1, -1]);
});
