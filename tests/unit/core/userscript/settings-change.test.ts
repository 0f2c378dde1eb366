import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultSettings } from '../../../../src/core/userscript/effective.ts';
import { changeBetween, withChange } from '../../../../src/core/userscript/settings-change.ts';

const list = fc.subarray(['a', 'b', 'c']);
const settings = fc
  .record({
    tags: list,
    excludeMatches: list,
    checksUpdates: fc.boolean(),
    noframes: fc.constantFrom(true, false, undefined),
  })
  .map(({ excludeMatches, ...rest }) => ({
    ...defaultSettings(),
    ...rest,
    added: { ...defaultSettings().added, excludeMatches },
  }));
const facts = ({ tags, added, checksUpdates, noframes }) => [
  ...['a', 'b', 'c'].flatMap((entry) => [tags.includes(entry), added.excludeMatches.includes(entry)]),
  checksUpdates,
  noframes,
];

test('a change sets what differs in the form, and leaves all else as it has become elsewhere', () => {
  fc.assert(
    fc.property(settings, settings, settings, (opened, edited, elsewhere) => {
      const [before, mine, theirs] = [opened, edited, elsewhere].map(facts);
      const merged = withChange(elsewhere, changeBetween(opened, edited));
      expect(facts(merged)).toEqual(mine.map((fact, index) => (fact === before[index] ? theirs[index] : fact)));
    }),
    { seed: 1 },
  );
});
