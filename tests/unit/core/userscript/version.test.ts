import { expect, test } from 'vitest';
import { compareUserscriptVersions } from '../../../../src/core/userscript/version.ts';
import cases from '../../../fixtures/cases/versions.json';

const more = [
  { a: 'v1.2', b: '1.2', order: 0 },
  { a: '1.1a', b: '1.1b', order: -1 },
  { a: '1.2+build7', b: '1.2', order: 0 },
  { a: '20240101120000000002', b: '20240101120000000001', order: 1 },
  { a: '', b: '0.1', order: -1 },
];

test.each([...cases, ...more])('$a against $b is $order', ({ a, b, order }) => {
  expect(compareUserscriptVersions(a, b)).toBe(order);
  expect(compareUserscriptVersions(b, a) + order).toBe(0);
});
