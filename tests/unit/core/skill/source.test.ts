import { expect, test } from 'vitest';
import { looksRelated, namedSource } from '../../../../src/core/skill/source.ts';

test.each([
  ['file', 'pack-1.0.zip', 'file', 'pack-1.1.zip', true],
  ['file', 'x.zip', 'file', 'x (1).zip', true],
  ['file', 'Pack_v2.zip', 'file', 'pack', true],
  ['file', 'pack.zip', 'file', 'other.zip', false],
  ['url', 'https://a.test/s.zip?token=1', 'url', 'https://a.test/s.zip?token=2', true],
  ['url', 'https://a.test/s.zip', 'url', 'https://b.test/s.zip', false],
  ['url', 'https://a.test/user1/s.zip', 'url', 'https://a.test/user2/s.zip', false],
  ['file', 's.zip', 'url', 's.zip', false],
])('the %s %s and the %s %s look related: %s', (kind, name, nextKind, nextName, isRelated) => {
  expect(looksRelated(namedSource(kind, name), namedSource(nextKind, nextName))).toBe(isRelated);
});
